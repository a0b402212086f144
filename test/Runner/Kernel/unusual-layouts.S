// Kernels whose metadata says less than it should still get the right bytes.

// REQUIRES: rocm
// RUN: %{amdgpu-cc} -mcpu=gfx942 %s -o %t.hsaco
// DEFINE: %{run} = mlir-rocm-runner --device=emulator %t.hsaco --print=0 --arg=1xi64

#include "kernel.inc"

// Stores the 8 bytes at `offset` through the first argument.
.macro reports name, offset
begin_kernel \name
  s_load_dwordx2 s[4:5], s[0:1], 0
  s_load_dwordx2 s[6:7], s[0:1], \offset
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v0, 0
  v_mov_b32 v2, s6
  v_mov_b32 v3, s7
  global_store_dwordx2 v0, v[2:3], s[4:5]
end_kernel \name
.endm

// RUN: %{run} --kernel=past_segment --arg=i64=123456789012 2>&1 | FileCheck %s --check-prefix=PAST
// PAST:      warning: kernel 'past_segment': its arguments end at byte 16
// PAST-NEXT: 123456789012
reports past_segment, 8
DESCRIBE(past_segment, 12, ARG(0, 8, global_buffer), ARG(8, 8, by_value))

// With no argument list, each value is aligned to its size.
// RUN: %{run} --kernel=undescribed --arg=i8=1 --arg=i64=77 | FileCheck %s --check-prefix=BLIND
// BLIND: {{^}}77{{$}}
// RUN: not %{run} --kernel=undescribed --arg=i8=1 --arg=i64=77 --arg=i8=1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FULL
// FULL: error: cannot launch kernel 'undescribed': the arguments do not fit its 24-byte kernarg segment
reports undescribed, 16
describe_kernel undescribed, 24, 0, 0, .kind: normal

// The marker symbol alone puts the hostcall buffer in its version 4 slot.
// RUN: %{run} --kernel=marked | FileCheck %s --check-prefix=MARKED
// MARKED: {{^[1-9][0-9]+$}}
reports marked, 32
DESCRIBE(marked, 40, ARG(0, 8, global_buffer), ARG(8, 8, hidden_global_offset_x),
         ARG(16, 8, hidden_global_offset_y), ARG(24, 8, hidden_global_offset_z),
         ARG(32, 8, hidden_none))

.globl needs_hostcall_buffer
.type needs_hostcall_buffer,@object
needs_hostcall_buffer: .long 1
