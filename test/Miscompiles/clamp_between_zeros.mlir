// `min(max(x, +0), -0)` is -0 for a positive x.
memref.global "private" constant @x_values : memref<2xf32> = dense<[1.5, 3.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf32>
  %x_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %x_all, %x_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %x = vector.load %x_all[%i] : memref<2xf32>, vector<2xf32>
    %low = arith.constant dense<[0.0, -1.0]> : vector<2xf32>
    %high = arith.constant dense<-0.0> : vector<2xf32>
    %raised = arith.maxnumf %x, %low : vector<2xf32>
    %r = arith.minnumf %raised, %high : vector<2xf32>
    vector.store %r, %out[%i] : memref<2xf32>, vector<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf32>
    vector.print %got : f32
  }
  return
}
