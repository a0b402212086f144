// A sparse product of bf16 at a depth that gfx942 has too: 16 * 2 * 3.
// ONLY WITH: --chip=gfx950
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 64 : index
  %out = gpu.alloc host_shared () : memref<64x4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %a = arith.constant dense<2.0> : vector<4xbf16>
    %b = arith.constant dense<3.0> : vector<8xbf16>
    %places = arith.constant dense<0x44> : vector<4xi8>
    %zero = arith.constant dense<0.0> : vector<4xf32>
    %r = amdgpu.sparse_mfma 16x16x32 %a * %b + %zero sparse(%places : vector<4xi8>)
      : vector<4xbf16>, vector<8xbf16>, vector<4xf32>
    vector.store %r, %out[%tx, %c0] : memref<64x4xf32>, vector<4xf32>
    gpu.terminator
  }
  %shown = vector.load %out[%c1, %c0] : memref<64x4xf32>, vector<4xf32>
  vector.print %shown : vector<4xf32>
  return
}
