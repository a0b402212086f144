// A kernel when compiled as HIP or OpenCL. As C, it prints the right results.

#if defined(__HIP__)
#define DEVICE __attribute__((device))
#define KERNEL extern "C" __attribute__((global))
#define GLOBAL
#define SHARED __attribute__((shared))
#elif defined(__OPENCL_C_VERSION__)
#define CONSTANT constant
#define KERNEL kernel
#define GLOBAL global
#define SHARED local
#endif

#include "workloads.h"

#ifdef KERNEL

FUNCTION void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// After each thread's own results come a scan of its block and a histogram.
KERNEL void run(GLOBAL U64 *out) {
  SHARED U64 sums[blockSize];
  U32 lane = __builtin_amdgcn_workitem_id_x();
  U32 thread = __builtin_amdgcn_workgroup_id_x() * blockSize + lane;
  U64 results[workCount];
  work(thread, results);
  for (int i = 0; i < workCount; ++i)
    out[thread * resultCount + i] = results[i];

  U64 sum = results[0];
  for (U32 distance = 1; distance < blockSize; distance *= 2) {
    sums[lane] = sum;
    synchronize();
    sum += lane >= distance ? sums[lane - distance] : 0;
    synchronize();
  }
  out[thread * resultCount + workCount] = sum;
  __atomic_fetch_add(
      &out[results[1] % threadCount * resultCount + workCount + 1], 1,
      __ATOMIC_RELAXED);
}

#else

#include <stdio.h>

int main(void) {
  static U64 out[threadCount][resultCount];
  for (U32 thread = 0; thread < threadCount; ++thread) {
    U64 *results = out[thread];
    work(thread, results);
    results[workCount] =
        results[0] + (thread % blockSize ? out[thread - 1][workCount] : 0);
    ++out[results[1] % threadCount][workCount + 1];
  }
  return fwrite(out, sizeof(out), 1, stdout) != 1;
}

#endif
