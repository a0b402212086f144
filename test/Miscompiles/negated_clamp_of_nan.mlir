// A NaN is clamped to the lower bound, which is then negated.
memref.global "private" constant @x_values : memref<4xf32> =
  dense<[0x7FC00000, -9.0, -1.0, 9.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %count = arith.constant 4 : index
  %x_host = memref.get_global @x_values : memref<4xf32>
  %x_all = gpu.alloc host_shared () : memref<4xf32>
  gpu.memcpy %x_all, %x_host : memref<4xf32>, memref<4xf32>
  %out = gpu.alloc host_shared () : memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %four = arith.constant 4 : index
    %at = arith.muli %i, %four : index
    %x = vector.load %x_all[%at] : memref<4xf32>, vector<4xf32>
    %low = arith.constant dense<-3.0> : vector<4xf32>
    %high = arith.constant dense<0.0> : vector<4xf32>
    %raised = arith.maxnumf %x, %low : vector<4xf32>
    %clamped = arith.minnumf %raised, %high : vector<4xf32>
    %r = arith.negf %clamped : vector<4xf32>
    vector.store %r, %out[%at] : memref<4xf32>, vector<4xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xf32>
    vector.print %got : f32
  }
  return
}
