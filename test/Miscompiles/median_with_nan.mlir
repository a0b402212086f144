// A median of minima and maxima, which ignore a NaN.
memref.global "private" constant @x_values : memref<2xf32> = dense<[0x7FC00000, 2.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf32>
  %x_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %x_all, %x_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<2xf32>
    %y = arith.constant 5.0 : f32
    %z = arith.constant 1.0 : f32
    %high = arith.maxnumf %x, %y : f32
    %middle = arith.minnumf %high, %z : f32
    %low = arith.minnumf %x, %y : f32
    %r = arith.maxnumf %middle, %low : f32
    memref.store %r, %out[%i] : memref<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf32>
    vector.print %got : f32
  }
  return
}
