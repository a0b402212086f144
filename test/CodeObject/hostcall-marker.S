// A defined needs_hostcall_buffer holds for every kernel; an undefined one for none.

// RUN: %{amdgpu-cc} -mcpu=gfx90a -DDEFINED %s -o %t.defined
// RUN: hsaco-inspect --json %t.defined | FileCheck %s -DNEED=true
// RUN: %{amdgpu-cc} -mcpu=gfx90a %s -o %t.undefined
// RUN: hsaco-inspect --json %t.undefined | FileCheck %s -DNEED=false

// CHECK-COUNT-2: "needs_hostcall": [[NEED]]

#include "kernel.inc"

empty_kernel first
DESCRIBE(first, 0)
empty_kernel second
DESCRIBE(second, 0)

.globl needs_hostcall_buffer
#ifdef DEFINED
.type needs_hostcall_buffer,@object
needs_hostcall_buffer: .long 1
#endif
