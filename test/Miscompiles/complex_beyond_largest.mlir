// log, log1p and sign of two numbers whose modulus is no f32, and of a small one.
memref.global @z : memref<3xcomplex<f32>> =
    dense<[(3.0e38, 2.0e38), (-3.0e38, -3.0e38), (3.0, 4.0)]>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %out = gpu.alloc host_shared () : memref<3xvector<6xf32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %z_m = memref.get_global @z : memref<3xcomplex<f32>>
    %z = memref.load %z_m[%tx] : memref<3xcomplex<f32>>
    %log = complex.log %z : complex<f32>
    %log1p = complex.log1p %z : complex<f32>
    %sign = complex.sign %z : complex<f32>
    %a = complex.re %log : complex<f32>
    %b = complex.im %log : complex<f32>
    %c = complex.re %log1p : complex<f32>
    %d = complex.im %log1p : complex<f32>
    %e = complex.re %sign : complex<f32>
    %f = complex.im %sign : complex<f32>
    %all = vector.from_elements %a, %b, %c, %d, %e, %f : vector<6xf32>
    memref.store %all, %out[%tx] : memref<3xvector<6xf32>>
    gpu.terminator
  }
  affine.for %i = 0 to 3 {
    %result = memref.load %out[%i] : memref<3xvector<6xf32>>
    vector.print %result : vector<6xf32>
  }
  return
}
