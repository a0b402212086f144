// The kernel copies its kernarg segment out. Its hidden block is partial, in no
// compiler's order, and starts at byte 9.

// REQUIRES: rocm
// RUN: %{amdgpu-cc} -mcpu=gfx942 %s -o %t.hsaco
// RUN: mlir-rocm-runner --device=emulator %t.hsaco --grid=3,5,7 --block=2,4 \
// RUN:   --shared-memory=200 --arg=5x8xui8=99 --arg=i8=17 --print=0 | FileCheck %s

#include "kernel.inc"

DESCRIBE(dump, 48, ARG(0, 8, global_buffer), ARG(8, 1, by_value),
// CHECK:      17 0 4 0 3 0 0 0
  ARG(9, 1, hidden_none), ARG(10, 2, hidden_group_size_y), ARG(12, 2, hidden_grid_dims),
// CHECK-NEXT: 0 2 0 0 3 0 0 0
  ARG(17, 2, hidden_group_size_x), ARG(20, 4, hidden_block_count_x),
// CHECK-NEXT: 5 0 0 0 7 0 0 0
  ARG(24, 4, hidden_block_count_y), ARG(28, 4, hidden_block_count_z),
// CHECK-NEXT: 0 200 0 0 0 0 0 0
  ARG(33, 4, hidden_dynamic_lds_size), ARG(37, 2, hidden_remainder_x))
// Bytes that no field declares are zero.
// CHECK-NEXT: 0 0 0 0 0 0 0 0

begin_kernel dump
  s_load_dwordx2 s[4:5], s[0:1], 0
  v_mov_b32 v0, 0
.irp word, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36
  s_load_dword s6, s[0:1], 8 + \word
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v1, s6
  global_store_dword v0, v1, s[4:5] offset:\word
.endr
end_kernel dump
