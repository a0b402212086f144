// copysign on vectors of one f64.
memref.global "private" constant @xs : memref<2xf64> = dense<[3.0, -5.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %xs = memref.get_global @xs : memref<2xf64>
  %out = gpu.alloc host_shared () : memref<2xf64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = vector.load %xs[%i] : memref<2xf64>, vector<1xf64>
    %sign = vector.load %xs[%one] : memref<2xf64>, vector<1xf64>
    %signed = math.copysign %x, %sign : vector<1xf64>
    %r = vector.extract %signed[0] : f64 from vector<1xf64>
    memref.store %r, %out[%i] : memref<2xf64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf64>
    vector.print %got : f64
  }
  return
}
