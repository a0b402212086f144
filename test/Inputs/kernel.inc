// Macros for assembly fixtures, which go through the C preprocessor.

#define ARG(start, bytes, kind) {.offset: start, .size: bytes, .value_kind: kind}

// Starts the code of a kernel, with the kernarg address in s[0:1].
.macro begin_kernel name
  .text
  .globl \name
  .protected \name
  .p2align 8
  .type \name,@function
\name:
.endm

// Ends it, and adds its descriptor.
.macro end_kernel name, lds=0
  s_endpgm
  .rodata
  .p2align 6
  .amdhsa_kernel \name
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_group_segment_fixed_size \lds
    .amdhsa_next_free_vgpr 16
    .amdhsa_next_free_sgpr 32
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__)
    .amdhsa_accum_offset 16
#endif
  .end_amdhsa_kernel
.endm

// A metadata note of its own for one kernel. `rest` is more keys.
.macro describe_kernel name, size, align, lds, rest:vararg
  .amdgpu_metadata
  {amdhsa.version: [1, 0], amdhsa.kernels: [{.name: \name, .symbol: \name\().kd, .kernarg_segment_size: \size, .kernarg_segment_align: \align, .group_segment_fixed_size: \lds, .private_segment_fixed_size: 0, .wavefront_size: 64, .max_flat_workgroup_size: 256, .sgpr_count: 32, .vgpr_count: 16, \rest}]}
  .end_amdgpu_metadata
.endm

.macro empty_kernel name, lds=0
  begin_kernel \name
  end_kernel \name, \lds
.endm

#define DESCRIBE(name, size, ...) describe_kernel name, size, 8, 0, .args: [__VA_ARGS__]
