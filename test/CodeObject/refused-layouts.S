// A broken layout refuses the object. All are listed, and reported in one run.

// RUN: %{amdgpu-cc} -mcpu=gfx942 %s -o %t.hsaco
// RUN: not hsaco-inspect %t.hsaco > %t.out 2> %t.err
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s < %t.err

#include "kernel.inc"

// CHECK: error: {{.*}}kernel 'wrong_size': hidden_group_size_x (4 bytes at offset 0) has the wrong size: it must be 2 bytes
empty_kernel wrong_size
DESCRIBE(wrong_size, 8, ARG(0, 4, hidden_group_size_x))

// CHECK: kernel 'outside': hidden_hostcall_buffer (8 bytes at offset 12) lies outside the 16-byte kernarg segment
empty_kernel outside
DESCRIBE(outside, 16, ARG(12, 8, hidden_hostcall_buffer))

// CHECK: kernel 'wraps_around': hidden_heap_v1 (8 bytes at offset 4294967292) lies outside
empty_kernel wraps_around
DESCRIBE(wraps_around, 16, ARG(4294967292, 8, hidden_heap_v1))

// CHECK: kernel 'overlap': by_value (4 bytes at offset 4) overlaps global_buffer (8 bytes at offset 0)
empty_kernel overlap
DESCRIBE(overlap, 8, ARG(4, 4, by_value), ARG(0, 8, global_buffer))

// CHECK: kernel 'hidden_overlap': hidden_grid_dims (2 bytes at offset 30) overlaps by_value (32 bytes at offset 0)
empty_kernel hidden_overlap
DESCRIBE(hidden_overlap, 32, ARG(0, 32, by_value), ARG(30, 2, hidden_grid_dims))

// CHECK: kernel 'two_counts': hidden_block_count_z is missing
empty_kernel two_counts
DESCRIBE(two_counts, 8, ARG(0, 4, hidden_block_count_x), ARG(4, 4, hidden_block_count_y))

// CHECK: kernel 'counts_apart': hidden_block_count_x, _y and _z are at offsets 0, 4 and 12
empty_kernel counts_apart
DESCRIBE(counts_apart, 16, ARG(0, 4, hidden_block_count_x), ARG(4, 4, hidden_block_count_y),
         ARG(12, 4, hidden_block_count_z))

// CHECK: kernel 'counts_unaligned': hidden_block_count_x, _y and _z are at offsets 2, 6 and 10
empty_kernel counts_unaligned
DESCRIBE(counts_unaligned, 16, ARG(2, 4, hidden_block_count_x), ARG(6, 4, hidden_block_count_y),
         ARG(10, 4, hidden_block_count_z))
