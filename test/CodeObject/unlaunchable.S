// These problems rule out one kernel and leave the object loadable.

// RUN: %{amdgpu-cc} -mcpu=gfx942 %s -o %t.known
// RUN: %{python} %{inputs}/patch.py %t.known %t.hsaco hidden_heap_v1=hidden_heap_v9
// RUN: hsaco-inspect %t.hsaco | FileCheck %s
// RUN: hsaco-inspect %t.hsaco --json --kernel=good | FileCheck %s --check-prefix=GOOD

#include "kernel.inc"

// GOOD: "launchable": true
// GOOD-NOT: "launchable"
empty_kernel good
DESCRIBE(good, 0)

// CHECK: unlaunchable: kernel 'from_the_future': unknown argument kind hidden_heap_v9 (8 bytes at offset 0)
empty_kernel from_the_future
DESCRIBE(from_the_future, 8, ARG(0, 8, hidden_heap_v1))

// CHECK: unlaunchable: kernel 'huge_kernargs': its kernarg segment of 4000000000 bytes is over the limit of 262144
empty_kernel huge_kernargs
DESCRIBE(huge_kernargs, 4000000000, ARG(0, 8, by_value))

// CHECK: unlaunchable: kernel 'huge_lds': it needs 65540 bytes of LDS, and gfx942 has 65536
empty_kernel huge_lds
describe_kernel huge_lds, 0, 8, 65540, .args: []

// CHECK: unlaunchable: kernel 'no_code': its descriptor symbol 'no_code.kd' is not defined
DESCRIBE(no_code, 0)
