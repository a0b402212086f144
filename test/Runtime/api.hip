// The kernels of the C API's tests in test/Unit/Runtime. A ThreadSanitizer build runs this too.

// REQUIRES: rocm
// RUN: %{hip-cc} --offload-arch=gfx90a -gline-tables-only %s -o %t.bundle
// RUN: %{hip-cc} --no-gpu-bundle-output %s -o %t.hsaco
// DEFINE: %{run} = env HSACO_DEVICE=emulator KERNELS=%t.bundle OBJECT=%t.hsaco \
// DEFINE:   %{build}/test/Unit/runtime-api-test
// RUN: %{run} --gtest_filter='Api.*'
// RUN: %{run} --gtest_filter='Alone.OnlyAKernel*' | FileCheck %s --check-prefix=ONE
// RUN: %{run} --gtest_filter='Alone.AFault*' | FileCheck %s --check-prefix=ONE
// RUN: %{run} --gtest_filter='Alone.EightThreads*' | FileCheck %s --check-prefixes=THREADS,ONE
// RUN: %{run} --gtest_filter='Streams.*:Devices.*:Lifetime.*:Driver.*:OtherClient.*' \
// RUN:   | FileCheck %s --check-prefix=MANY

// MANY: PASSED ] {{[1-9][0-9]}} tests
// THREADS-COUNT-96: {{^thread [0-7] round [0-9]+$}}
// ONE: PASSED ] 1 test

#include "hip.h"

KERNEL __attribute__((amdgpu_flat_work_group_size(1, 256))) add(int *values, int amount) {
  values[threadId()] += amount;
}

KERNEL mix(unsigned *hash, int value) { *hash = *hash * 31 + value; }

KERNEL mixAtomically(unsigned *hash, int value) {
  unsigned old = __atomic_load_n(hash, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(hash, &old, old * 31 + value, false, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED))
    ;
}

KERNEL combine(unsigned *to, const unsigned *from, unsigned value) {
  to[threadId()] = to[threadId()] * 31 + from[threadId()] + value;
}

KERNEL announce(int *flag) { __atomic_fetch_or(flag, 1, __ATOMIC_RELEASE); }

KERNEL await(int *flag) {
  while (!__atomic_fetch_max(flag, 0, __ATOMIC_ACQUIRE))
    __builtin_amdgcn_s_sleep(1);
}

KERNEL stray() { *reinterpret_cast<volatile int *>(4096) = 1; }

KERNEL trap() { __builtin_trap(); }

struct Wide {
  int words[900];
};
KERNEL mixWide(unsigned *hash, Wide wide) { *hash = *hash * 31 + wide.words[899]; }

KERNEL useShared(int *out) {
  __shared__ volatile int fixed[256];
  extern __shared__ volatile int dynamic[];
  fixed[threadId()] = 1;
  dynamic[64512 / 4 - 1] = 2;
  *out = fixed[0] + dynamic[64512 / 4 - 1];
}

KERNEL greet(int thread, int round) { printf("thread %d round %d\n", thread, round); }
