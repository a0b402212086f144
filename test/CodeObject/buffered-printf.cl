// RUN: %{amdgpu-cc} -mcpu=gfx942 -O2 -cl-std=CL2.0 -c %s -o %t.o
// RUN: ld.lld -shared %t.o -o %t.hsaco
// RUN: not hsaco-inspect %t.hsaco 2>&1 | FileCheck %s

// CHECK: warning: the code uses buffered printf, whose output is dropped
// CHECK: error: the code refers to undefined symbol '__printf_alloc'
// CHECK: hidden_printf_buffer

kernel void prints(int value) { printf("%d\n", value); }
