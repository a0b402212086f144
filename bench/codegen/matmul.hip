// A 1024x1024 matrix product with 16x16 tiles, as one would tune it in HIP. It
// needs no HIP headers.

constexpr unsigned size = 1024, tile = 16;

__attribute__((device)) static void syncThreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256)))
void matmul(const float *__restrict a, const float *__restrict b, float *__restrict c) {
  __attribute__((shared)) float tileA[tile][tile], tileB[tile][tile];
  unsigned x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
  unsigned row = __builtin_amdgcn_workgroup_id_y() * tile + y;
  unsigned column = __builtin_amdgcn_workgroup_id_x() * tile + x;
  float sum = 0;
  for (unsigned k0 = 0; k0 < size; k0 += tile) {
    tileA[y][x] = a[row * size + k0 + x];
    tileB[y][x] = b[(k0 + y) * size + column];
    syncThreads();
    for (unsigned k = 0; k < tile; ++k)
      sum = __builtin_fmaf(tileA[y][k], tileB[k][x], sum);
    syncThreads();
  }
  c[row * size + column] = sum;
}
