// The kernels of the emulator's HSA tests. The tests name some of these lines.

#define THREAD __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define LOAD(p) __atomic_load_n(p, __ATOMIC_RELAXED)
#define ADD(p, n) __atomic_fetch_add(p, n, __ATOMIC_RELAXED)

static void put(global uint *out, uint index, uint value) { out[index] = value; }

// Workgroups of 64.
kernel void iota(global uint *out, uint first) {
  put(out, GROUP * 64 + THREAD, first + GROUP * 64 + THREAD);
}

kernel void copy(global uint *out, global const uint *in) { out[THREAD] = in[THREAD]; }

kernel void empty(void) {}

kernel void count(global uint *out) { ADD(out, 1); }

kernel void ids(global uint *out) {
  uint y = __builtin_amdgcn_workgroup_id_y(), z = __builtin_amdgcn_workgroup_id_z();
  ADD(&out[(z * 3 + y) * 2 + GROUP], 1);
}

// Says that it runs, then waits for the host.
kernel void await(global uint *flags) {
  ADD(&flags[0], 1);
  while (!LOAD(&flags[1]))
    __builtin_amdgcn_s_sleep(1);
}

// No workgroup ends before all have started.
kernel void meet(global uint *arrived, uint groups, uint sleeps) {
  ADD(arrived, 1);
  while (LOAD(arrived) < groups)
    if (sleeps)
      __builtin_amdgcn_s_sleep(1);
}

kernel void trap(void) { __builtin_trap(); }

kernel void fresh(global uint *out, uint index) {
  volatile local uint shared[64];
  volatile uint own[64];
  out[0] = shared[index];
  out[1] = own[index];
}

static __attribute__((noinline)) uint descend(uint depth) {
  volatile uint frame[8];
  frame[depth % 8] = depth;
  return depth ? descend(depth - 1) + frame[depth % 8] : 0;
}

kernel void recurse(global uint *out, uint depth) { *out = descend(depth); }

kernel __attribute__((reqd_work_group_size(32, 2, 1))) void fixed(void) {}

global uint counter = 40;
global uint *global counterAddress = &counter;
constant uint table[4] = {1, 2, 3, 4};

kernel void bump(global uint *out) { *out = ++*counterAddress; }

// Rings a signal as the device libs do.
kernel void ring(global ulong *signal) {
  ADD(&signal[1], 1);
  uint event = signal[3];
  *(volatile global ulong *)signal[2] = event;
  __builtin_amdgcn_s_sendmsg(1, __builtin_amdgcn_readfirstlane(event) & 0xff);
}

// Puts a request on the hostcall buffer's ready stack, and waits until it is taken.
kernel void hostcall(void) {
  global ulong *buffer = ((global ulong *constant *)__builtin_amdgcn_implicitarg_ptr())[10];
  ADD(&buffer[4], 1);
  while (LOAD(&buffer[4]))
    __builtin_amdgcn_s_sleep(1);
}
