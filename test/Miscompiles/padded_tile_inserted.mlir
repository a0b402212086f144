// Rows beyond the memref are padding, also when the tile goes straight into a larger vector.
memref.global "private" constant @x_values : memref<1x2xi32> = dense<[[1, 2]]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %count = arith.constant 8 : index
  %x_host = memref.get_global @x_values : memref<1x2xi32>
  %x_all = gpu.alloc host_shared () : memref<1x2xi32>
  gpu.memcpy %x_all, %x_host : memref<1x2xi32>, memref<1x2xi32>
  %out = gpu.alloc host_shared () : memref<8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %padding = arith.constant 9 : i32
    %seven = arith.constant 7 : i32
    %tiles = vector.broadcast %seven : i32 to vector<2x2x2xi32>
    %row = arith.constant 1 : index
    %tile = vector.transfer_read %x_all[%row, %first], %padding {in_bounds = [false, true]}
      : memref<1x2xi32>, vector<2x2xi32>
    %both = vector.insert %tile, %tiles[0] : vector<2x2xi32> into vector<2x2x2xi32>
    %cube = memref.expand_shape %out [[0, 1, 2]] output_shape [2, 2, 2]
      : memref<8xi32> into memref<2x2x2xi32>
    %sums = arith.addi %both, %tiles : vector<2x2x2xi32>
    vector.store %sums, %cube[%first, %first, %first] : memref<2x2x2xi32>, vector<2x2x2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<8xi32>
    vector.print %got : i32
  }
  return
}
