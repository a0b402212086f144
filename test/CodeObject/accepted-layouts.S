// Kernarg layouts that real libraries ship. Each kernel has a note of its own.

// RUN: %{amdgpu-cc} -mcpu=gfx950 %s -o %t.hsaco
// RUN: hsaco-inspect %t.hsaco | FileCheck %s --implicit-check-not=warning \
// RUN:   --implicit-check-not=error --implicit-check-not=unlaunchable

#include "kernel.inc"

// CHECK: object 0: gfx950, code object version 6

// CHECK-LABEL: kernel hidden_block_at_201
// CHECK:      kernargs 248 bytes
// CHECK:      201 1 hidden_none
// CHECK-NEXT: 202 2 hidden_none
// CHECK-NEXT: 204 4 hidden_none
// CHECK-NEXT: 208 8 hidden_global_offset_x
empty_kernel hidden_block_at_201
DESCRIBE(hidden_block_at_201, 248, ARG(0, 201, by_value), ARG(201, 1, hidden_none),
         ARG(202, 2, hidden_none), ARG(204, 4, hidden_none),
         ARG(208, 8, hidden_global_offset_x))

// CHECK-LABEL: kernel partial_block
// CHECK: hostcall not needed
// CHECK: kernargs 18 bytes
// CHECK: 4 4 hidden_block_count_x
empty_kernel partial_block
DESCRIBE(partial_block, 18, ARG(0, 4, by_value), ARG(4, 4, hidden_block_count_x),
         ARG(8, 4, hidden_block_count_y), ARG(12, 4, hidden_block_count_z),
         ARG(16, 2, hidden_group_size_x))

// CHECK-LABEL: kernel arguments_past_segment
// CHECK: kernargs 448 bytes
// CHECK: warning: kernel 'arguments_past_segment': its arguments end at byte 448, past the declared kernarg segment of 436 bytes
empty_kernel arguments_past_segment
DESCRIBE(arguments_past_segment, 436, ARG(0, 432, by_value), ARG(432, 16, by_value))

// CHECK-LABEL: kernel unaligned_pointers
// CHECK:      kernargs 84 bytes
// CHECK:      68 8 global_buffer
// CHECK-NEXT: 76 8 global_buffer
empty_kernel unaligned_pointers
DESCRIBE(unaligned_pointers, 84, ARG(0, 68, by_value), ARG(68, 8, global_buffer),
         ARG(76, 8, global_buffer))

// CHECK-LABEL: kernel unsorted_with_empty_struct
// CHECK: kernargs 512 bytes
empty_kernel unsorted_with_empty_struct
DESCRIBE(unsorted_with_empty_struct, 512, ARG(8, 8, image), ARG(8, 0, by_value),
         ARG(0, 8, sampler))

// CHECK-LABEL: kernel no_argument_list
// CHECK: LDS 163840 bytes
// CHECK: kernargs 8 bytes, aligned to 16, layout unknown
empty_kernel no_argument_list, 163840
describe_kernel no_argument_list, 8, 0, 163840, .kind: normal

// CHECK-LABEL: kernel prints
// CHECK: hostcall needed
empty_kernel prints
DESCRIBE(prints, 8, ARG(0, 8, hidden_hostcall_buffer))

// The assembler stores this argument's name as a boolean.
// CHECK-LABEL: kernel descriptor_asks_for_more
// CHECK: LDS 1024 bytes
// CHECK: warning: {{.*}} descriptor asks for 1024 bytes of LDS and its metadata for 0
empty_kernel descriptor_asks_for_more, 1024
DESCRIBE(descriptor_asks_for_more, 4, {.name: n, .offset: 0, .size: 4, .value_kind: by_value})

.globl undefined_and_unused
