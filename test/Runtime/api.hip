// The kernels of test/Unit/Runtime/ApiTest.cpp. A ThreadSanitizer build runs this too.

// REQUIRES: rocm
// RUN: %{hip-cc} %s -o %t.bundle
// DEFINE: %{run} = env HSACO_DEVICE=emulator KERNELS=%t.bundle %{build}/test/Unit/runtime-api-test
// RUN: %{run} --gtest_filter='Api.*'
// RUN: %{run} --gtest_filter='Alone.OnlyAKernel*' | FileCheck %s --check-prefix=ONE
// RUN: %{run} --gtest_filter='Alone.AFault*' | FileCheck %s --check-prefix=ONE
// RUN: %{run} --gtest_filter='Alone.EightThreads*' | FileCheck %s --check-prefixes=THREADS,ONE

// THREADS-COUNT-96: {{^thread [0-7] round [0-9]+$}}
// ONE: PASSED ] 1 test

#include "hip.h"

KERNEL __attribute__((amdgpu_flat_work_group_size(1, 256))) add(int *values, int amount) {
  values[threadId()] += amount;
}

KERNEL mix(unsigned *hash, int value) { *hash = *hash * 31 + value; }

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
