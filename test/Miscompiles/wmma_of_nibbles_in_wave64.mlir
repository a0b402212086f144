// A matrix product with four nibbles in each of 64 lanes: 16 * 2 * 3.
// ONLY WITH: --chip=gfx1201 --wave-size=64
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 64 : index
  %out = gpu.alloc host_shared () : memref<64x4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %a = arith.constant dense<2> : vector<4xi4>
    %b = arith.constant dense<3> : vector<4xi4>
    %zero = arith.constant dense<0> : vector<4xi32>
    %r = amdgpu.wmma 16x16x16 %a * %b + %zero : vector<4xi4>, vector<4xi4>, vector<4xi32>
    vector.store %r, %out[%tx, %c0] : memref<64x4xi32>, vector<4xi32>
    gpu.terminator
  }
  %shown = vector.load %out[%c1, %c0] : memref<64x4xi32>, vector<4xi32>
  vector.print %shown : vector<4xi32>
  return
}
