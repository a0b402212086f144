// sin(iy) is i sinh y: y itself for a small y, and still finite in f32 at 89.
// Beside it is the imaginary part of cos(1 + iy), -sin 1 sinh y.
memref.global @y : memref<2xf32> = dense<[1.0e-6, 89.0]>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %out = gpu.alloc host_shared () : memref<2xvector<2xf32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %y_m = memref.get_global @y : memref<2xf32>
    %y = memref.load %y_m[%tx] : memref<2xf32>
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    %on_axis = complex.create %zero, %y : complex<f32>
    %beside = complex.create %one, %y : complex<f32>
    %sine = complex.sin %on_axis : complex<f32>
    %cosine = complex.cos %beside : complex<f32>
    %a = complex.im %sine : complex<f32>
    %b = complex.im %cosine : complex<f32>
    %both = vector.from_elements %a, %b : vector<2xf32>
    memref.store %both, %out[%tx] : memref<2xvector<2xf32>>
    gpu.terminator
  }
  affine.for %i = 0 to 2 {
    %result = memref.load %out[%i] : memref<2xvector<2xf32>>
    vector.print %result : vector<2xf32>
  }
  return
}
