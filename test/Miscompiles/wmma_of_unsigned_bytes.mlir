// A matrix product of bytes whose type says that they are unsigned: 16 * 200 * 3.
// ONLY WITH: --chip=gfx1100
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 32 : index
  %out = gpu.alloc host_shared () : memref<32x8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %a = arith.constant dense<200> : vector<16xi8>
    %b = arith.constant dense<3> : vector<16xi8>
    %ua = vector.bitcast %a : vector<16xi8> to vector<16xui8>
    %ub = vector.bitcast %b : vector<16xi8> to vector<16xui8>
    %zero = arith.constant dense<0> : vector<8xi32>
    %r = amdgpu.wmma 16x16x16 %ua * %ub + %zero : vector<16xui8>, vector<16xui8>, vector<8xi32>
    vector.store %r, %out[%tx, %c0] : memref<32x8xi32>, vector<8xi32>
    gpu.terminator
  }
  %shown = vector.load %out[%c1, %c0] : memref<32x8xi32>, vector<8xi32>
  vector.print %shown : vector<8xi32>
  return
}
