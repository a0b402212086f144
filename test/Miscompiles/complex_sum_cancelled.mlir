// (a - b) + b is not a where b is much larger.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %n = arith.index_cast %tx : index to i32
    %x = arith.sitofp %n : i32 to f32
    %a = complex.create %x, %x : complex<f32>
    %b = complex.constant [1.0e20 : f32, 0.0 : f32] : complex<f32>
    %difference = complex.sub %a, %b : complex<f32>
    %sum = complex.add %difference, %b : complex<f32>
    %real = complex.re %sum : complex<f32>
    %result = arith.fptosi %real : f32 to i32
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
