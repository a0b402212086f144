// The complex log1p of a number near -1.
memref.global @y : memref<complex<f32>> = dense<(-1.0, 0.0)>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<f32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %y_m = memref.get_global @y : memref<complex<f32>>
    %y = memref.load %y_m[] : memref<complex<f32>>
    %k = complex.log1p %y : complex<f32>
    %r = complex.re %k : complex<f32>
    memref.store %r, %out[] : memref<f32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<f32>
  vector.print %result : f32
  return
}
