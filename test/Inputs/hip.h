// The little of HIP that the fixtures use, so that they need no HIP headers.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define KERNEL extern "C" __global__ void

extern "C" {
__device__ int printf(const char *, ...);

// What the device libs ask of the target: gfx942, code object version 5.
#define CONTROL __attribute__((constant, used)) extern const
CONTROL int __oclc_ISA_version = 9402;
CONTROL bool __oclc_wavefrontsize64 = true;
}

__device__ inline unsigned threadId() {
  return __builtin_amdgcn_workgroup_id_x() *
             __builtin_amdgcn_workgroup_size_x() +
         __builtin_amdgcn_workitem_id_x();
}
