// The sign may come from a vector of one f64 that is narrowed first.
memref.global "private" constant @x_values : memref<2xf64> = dense<[-1.5, 2.5]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf64>
  %x_all = gpu.alloc host_shared () : memref<2xf64>
  gpu.memcpy %x_all, %x_host : memref<2xf64>, memref<2xf64>
  %out = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %wide = vector.load %x_all[%i] : memref<2xf64>, vector<1xf64>
    %sign = arith.truncf %wide : vector<1xf64> to vector<1xf32>
    %square = arith.mulf %sign, %sign : vector<1xf32>
    %r = math.copysign %square, %sign : vector<1xf32>
    vector.store %r, %out[%i] : memref<2xf32>, vector<1xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf32>
    vector.print %got : f32
  }
  return
}
