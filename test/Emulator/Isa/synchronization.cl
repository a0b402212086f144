// --check raises no alarm on the ways in which real kernels synchronise, whatever a chip's memory
// model makes of them, and still finds the race once the synchronisation is gone.
// REQUIRES: rocm

// DEFINE: %{chip} =
// DEFINE: %{run} = mlir-rocm-runner %t.hsaco --device=emulator --check --grid=6 --block=256 \
// DEFINE:   --arg=4096xi32=0 --arg=1xi32=0 --print=1
// DEFINE: %{check} = %{amdgpu-cc} -mcpu=%{chip} -O2 -cl-std=CL2.0 %s -o %t.hsaco \
// DEFINE:   && %{run} --kernel=solve | FileCheck %s --check-prefix=SOLVE \
// DEFINE:   && %{run} --kernel=lock | FileCheck %s --check-prefix=LOCK \
// DEFINE:   && %{run} --kernel=last_block | FileCheck %s --check-prefix=LAST \
// DEFINE:   && %{run} --kernel=swap_loops | FileCheck %s --check-prefix=SWAP \
// DEFINE:   && not %{run} --kernel=unordered 2>&1 | FileCheck %s --check-prefix=RACE

// REDEFINE: %{chip} = gfx90a
// RUN: %{check}
// REDEFINE: %{chip} = gfx942
// RUN: %{check}
// REDEFINE: %{chip} = gfx1100
// RUN: %{check}
// REDEFINE: %{chip} = gfx1201
// RUN: %{check}

#define THREAD __builtin_amdgcn_workitem_id_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#define LOAD(at, scope) __scoped_atomic_load_n(at, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_##scope)
#define STORE(at, value, scope) __scoped_atomic_store_n(at, value, __ATOMIC_RELEASE, __MEMORY_SCOPE_##scope)
#define AWAIT(at, scope)                                                                           \
  for (int seen = LOAD(at, scope), naps = 0; !seen; seen = LOAD(at, scope), naps += naps < 4)      \
    for (int i = 0; i < naps; ++i)                                                                 \
  __builtin_amdgcn_s_sleep(1)

static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// A triangular solve: each row waits for the one before it, through LDS if that is in its workgroup.
// SOLVE: 24
kernel void solve(global int *memory, global int *result) {
  local int localDone[4], localValues[4];
  global int *done = memory, *values = memory + 64;
  int index = THREAD / 64, row = BLOCK * 4 + index, before = 0;
  if (THREAD < 4)
    localDone[THREAD] = 0;
  synchronize();
  if (THREAD % 64)
    return;
  if (index) {
    AWAIT(&localDone[index - 1], WRKGRP);
    before = (localValues[index - 1] + values[row - 1]) / 2;
  } else if (row) {
    AWAIT(&done[row - 1], DEVICE);
    before = values[row - 1];
  }
  values[row] = localValues[index] = before + 1;
  STORE(&localDone[index], 1, WRKGRP);
  STORE(&done[row], 1, DEVICE);
  if (row == 23)
    *result = before + 1;
}

// LOCK: 24
kernel void lock(global int *memory, global int *result) {
  if (THREAD % 64)
    return;
  while (__atomic_exchange_n(memory, 1, __ATOMIC_ACQUIRE))
    __builtin_amdgcn_s_sleep(1);
  ++*result;
  STORE(memory, 0, DEVICE);
}

// The workgroup that finishes last adds up what all have written.
// LAST: 1536
kernel void last_block(global int *memory, global int *result) {
  local int isLast;
  memory[64 + BLOCK * 256 + THREAD] = 1;
  synchronize();
  if (!THREAD)
    isLast = __atomic_fetch_add(memory, 1, __ATOMIC_ACQ_REL) == 5;
  synchronize();
  for (int block = 0; isLast && block < 6; ++block)
    __atomic_fetch_add(result, memory[64 + block * 256 + THREAD], __ATOMIC_RELAXED);
}

// Loops of compare-and-swap, beside a plain store to the next byte and a native atomic on their word.
// SWAP: 3072
kernel void swap_loops(global int *memory, global int *result) {
  global char *bytes = (global char *)memory + THREAD % 64 * 24 + THREAD / 64 * 6 + BLOCK;
  *bytes = 1;
  __atomic_fetch_add(bytes, 1, __ATOMIC_RELAXED);
  for (int old = *result; !__atomic_compare_exchange_n(result, &old, old + 1, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
    ;
  __atomic_fetch_add(result, 1, __ATOMIC_RELAXED);
}

// RACE: error: kernel 'unordered': race on global memory
kernel void unordered(global int *memory, global int *result) {
  memory[BLOCK * 256 + THREAD] = 1;
  synchronize();
  __atomic_fetch_add(result, memory[(BLOCK + 1) % 6 * 256 + THREAD], __ATOMIC_RELAXED);
}
