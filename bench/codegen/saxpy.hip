// saxpy as one would tune it in HIP: a fixed block size, 32-bit indices and
// pointers that do not alias. It needs no HIP headers.

#define KERNEL(threads) \
  extern "C" __attribute__((global, amdgpu_flat_work_group_size(threads, threads)))

KERNEL(256)
void saxpy(float a, unsigned n, const float *__restrict x, float *__restrict y) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  if (i < n)
    y[i] = a * x[i] + y[i];
}
