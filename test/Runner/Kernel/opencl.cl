// REQUIRES: rocm
// RUN: %{amdgpu-cc} -mcpu=gfx942 -O2 -cl-std=CL2.0 %s -o %t.hsaco
// DEFINE: %{run} = mlir-rocm-runner --device=emulator %t.hsaco

// The launcher places `local` memory after the static LDS. The block defaults
// to the required size.
// RUN: %{run} --kernel=reverse --arg=4xf32=1,2,3,4 --arg=4xf32 --arg=i32=16 \
// RUN:   --arg=3xf32=10,100,1000 --print=0 | FileCheck %s
// CHECK: 4440 3330 2220 1110

// RUN: not %{run} --kernel=reverse --block=2,2 --arg=4xf32 --arg=4xf32 --arg=4xf32 --arg=3xf32 \
// RUN:   2>&1 | FileCheck %s --check-prefix=BLOCK
// BLOCK: error: cannot launch kernel 'reverse': the block is 2x2x1, but the kernel requires 4x1x1

// RUN: not %{run} --kernel=reverse --arg=4xi32 --arg=null --arg=4xf32 --arg=f32=1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TYPES
// TYPES: error: argument 0 of kernel 'reverse' (4xi32): the kernel takes float*, but this is 4xi32
// TYPES: error: argument 1 {{.*}} does not take a pointer here
// TYPES: error: argument 3 {{.*}} takes 16 bytes by value, but f32 has 4

// RUN: not %{run} --kernel=reverse --arg=4xf32 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: error: kernel 'reverse' takes 4 arguments (float*, float*, float*, float3), but 1 were given

// RUN: not %{run} --kernel=revers 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: {{.*}} no kernel named 'revers'; the kernels are: reverse, isNull
// RUN: not %{run} 2>&1 | FileCheck %s --check-prefix=CHOOSE
// CHOOSE: error: {{.*}} choose one kernel with --kernel=NAME; the kernels are: isNull, reverse

// RUN: %{run} --kernel=isNull --arg=1xi32 --arg=null --print=0 | FileCheck %s --check-prefix=NULL
// NULL: {{^}}1{{$}}
// RUN: not %{run} --kernel=isNull --arg=1xi32 --arg=null --print=2 2>&1 \
// RUN:   | FileCheck %s --check-prefix=INDEX
// INDEX: error: --print: '2' is not the index of an argument; there are 2
// RUN: not %{run} --kernel=isNull --grid=1,0 2>&1 | FileCheck %s --check-prefix=GRID
// GRID: error: --grid=1,0 is not X, X,Y or X,Y,Z

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void
reverse(global float *values, local float *first, local float *second, float3 factors) {
  local float fixed[4];
  unsigned i = __builtin_amdgcn_workitem_id_x();
  fixed[i] = values[i] * factors.x;
  first[i] = values[i] * factors.y;
  second[i] = values[i] * factors.z;
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  values[i] = fixed[3 - i] + first[3 - i] + second[3 - i];
}

kernel void isNull(global int *out, global int *pointer) { *out = pointer == 0; }
