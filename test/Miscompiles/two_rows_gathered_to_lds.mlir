// Two loads straight into LDS, from addresses that differ by a constant.
// ONLY WITH: --chip=gfx1030
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 32 : index
  %rows = gpu.alloc host_shared () : memref<2x4096xi32>
  affine.for %i = 0 to 4096 {
    %value = arith.index_cast %i : index to i32
    memref.store %value, %rows[%c0, %i] : memref<2x4096xi32>
  }
  %out = gpu.alloc host_shared () : memref<32x2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
             workgroup(%tile: memref<2x1024xi32, #gpu.address_space<workgroup>>) {
    %first = affine.apply affine_map<(i) -> (i + 1030)>(%tx)
    %second = affine.apply affine_map<(i) -> (i + 1100)>(%tx)
    amdgpu.gather_to_lds %rows[%c0, %first], %tile[%c0, %c0]
      : i32, memref<2x4096xi32>, memref<2x1024xi32, #gpu.address_space<workgroup>>
    amdgpu.gather_to_lds %rows[%c0, %second], %tile[%c1, %c0]
      : i32, memref<2x4096xi32>, memref<2x1024xi32, #gpu.address_space<workgroup>>
    rocdl.s.waitcnt 0
    gpu.barrier
    %x = memref.load %tile[%c0, %tx] : memref<2x1024xi32, #gpu.address_space<workgroup>>
    %y = memref.load %tile[%c1, %tx] : memref<2x1024xi32, #gpu.address_space<workgroup>>
    %r = vector.from_elements %x, %y : vector<2xi32>
    vector.store %r, %out[%tx, %c0] : memref<32x2xi32>, vector<2xi32>
    gpu.terminator
  }
  %shown = vector.load %out[%c1, %c0] : memref<32x2xi32>, vector<2xi32>
  vector.print %shown : vector<2xi32>
  return
}
