// Negating a pair of floats that were chosen as integers flips both signs.
memref.global "private" constant @x_values : memref<2x2xi32> = dense<[[0x3FC00000, 0x40200000], [0x3F000000, 0x40800000]]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 4 : index
  %x_host = memref.get_global @x_values : memref<2x2xi32>
  %x_all = gpu.alloc host_shared () : memref<2x2xi32>
  gpu.memcpy %x_all, %x_host : memref<2x2xi32>, memref<2x2xi32>
  %out = gpu.alloc host_shared () : memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %words = vector.load %x_all[%i, %first] : memref<2x2xi32>, vector<2xi32>
    %limit = arith.constant dense<0x40400000> : vector<2xi32>
    %other = arith.constant dense<0x41000000> : vector<2xi32>
    %below = arith.cmpi slt, %words, %limit : vector<2xi32>
    %chosen = arith.select %below, %words, %other : vector<2xi1>, vector<2xi32>
    %floats = arith.bitcast %chosen : vector<2xi32> to vector<2xf32>
    %r = arith.negf %floats : vector<2xf32>
    %at = arith.addi %i, %i : index
    vector.store %r, %out[%at] : memref<4xf32>, vector<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xf32>
    vector.print %got : f32
  }
  return
}
