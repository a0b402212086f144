// A mask is made of the lowest bit of a loaded pair, whatever its other bits are.
memref.global "private" constant @x_values : memref<4xi32> =
  dense<[255, 0, 6, 1]>
memref.global "private" constant @y_values : memref<4xi32> =
  dense<[3, 4, 5, 6]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 4 : index
  %x_host = memref.get_global @x_values : memref<4xi32>
  %x_all = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %x_all, %x_host : memref<4xi32>, memref<4xi32>
  %y_host = memref.get_global @y_values : memref<4xi32>
  %y_all = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %y_all, %y_host : memref<4xi32>, memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %at = arith.addi %i, %i : index
    %pair = vector.load %x_all[%at] : memref<4xi32>, vector<2xi32>
    %word = vector.extract %pair[0] : i32 from vector<2xi32>
    %is_odd = arith.trunci %word : i32 to i1
    %flags = vector.broadcast %is_odd : i1 to vector<2xi1>
    %masks = arith.extsi %flags : vector<2xi1> to vector<2xi32>
    %y = vector.load %y_all[%at] : memref<4xi32>, vector<2xi32>
    %less_if_odd = arith.addi %y, %masks : vector<2xi32>
    vector.store %less_if_odd, %out[%at] : memref<4xi32>, vector<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
