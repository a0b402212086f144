// A kernel that stores ANSWER, a global, and a dynamic relocation that refers to it.

#include "kernel.inc"

#ifndef NAME
#define NAME answer
#endif
#ifndef ANSWER
#define ANSWER 42
#endif

begin_kernel NAME
  s_load_dwordx2 s[2:3], s[0:1], 0
  v_mov_b32 v0, 0
  v_mov_b32 v1, ANSWER
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[2:3]
end_kernel NAME
DESCRIBE(NAME, 8, ARG(0, 8, global_buffer))

.data
.p2align 3
.globl self
.type self,@object
.size self, 8
self: .quad self
