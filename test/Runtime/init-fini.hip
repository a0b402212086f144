// Global constructors run at load and destructors at unload, on a dynamic stack.

// REQUIRES: rocm
// RUN: %{hip-cc} -fgpu-allow-device-init %s -o %t.bundle
// RUN: hsaco-inspect %t.bundle | FileCheck %s --check-prefix=LIST
// RUN: mlir-rocm-runner --device=emulator %t.bundle --arg=2xi32 --arg=i32=100 --print=0 \
// RUN:   | FileCheck %s

// LIST: kernel amdgcn.device.init
// LIST-NEXT: kind init

// CHECK:      constructed
// CHECK-NEXT: 42 5050
// CHECK-NEXT: destroyed 43

#include "hip.h"

__device__ int state;

__attribute__((constructor)) __device__ void construct() {
  printf("constructed\n");
  state = 42;
}

__attribute__((destructor)) __device__ void destroy() { printf("destroyed %d\n", state); }

__attribute__((noinline)) __device__ int sum(int n) {
  volatile int here = n;
  return n ? sum(n - 1) + here : 0;
}

KERNEL work(int *out, int depth) {
  out[0] = state++;
  out[1] = sum(depth);
}
