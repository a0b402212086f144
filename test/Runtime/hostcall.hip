// The hostcall services, through the device libs' own code.

// REQUIRES: rocm
// RUN: %{hip-cc} %s -o %t.bundle
// DEFINE: %{run} = mlir-rocm-runner --device=emulator %t.bundle

#include "hip.h"

typedef unsigned long Word;
typedef long Reply __attribute__((ext_vector_type(2)));
extern "C" {
__device__ Word __ockl_fprintf_stderr_begin();
__device__ Word __ockl_fprintf_append_string_n(Word, const char *, Word, unsigned);
__device__ Word __ockl_dm_alloc(Word);
__device__ void __ockl_dm_dealloc(Word);
__device__ Reply __ockl_call_host_function(Word, Word, Word, Word, Word, Word, Word, Word);
}

// RUN: %{run} --kernel=conversions --arg=1xi32 --print=0 \
// RUN:   | FileCheck %s --check-prefix=CONVERSIONS --strict-whitespace --match-full-lines
//      CONVERSIONS:[   ab|xyz  ] [  -42] 0x1f 2.50 c 18446744073709551615
// CONVERSIONS-NEXT:{{((0123456789){30})}} end
// CONVERSIONS-NEXT:305
#define TEN(text) text text text text text text text text text text
KERNEL conversions(int *count) {
  printf("[%5.2s|%-5s] [%*d] %#x %.2f %c %lu\n", "abcdefghijkl", "xyz", 5, -42, 31, 2.5f, 'c', -1ul);
  *count = printf("%s %s\n", TEN("012345678901234567890123456789"), "end");
}

// Two thousand waves print at once: every line is there once, and whole.
// RUN: %{run} --kernel=crowd --grid=500 --block=256 | sort -u \
// RUN:   | grep -cE '^wave ([0-9]+) lane (0|63) says this in more than one packet: \1$' \
// RUN:   | FileCheck %s --check-prefix=CROWD
// CROWD: {{^}}4000{{$}}
KERNEL crowd() {
  unsigned wave = threadId() / 64, lane = threadId() % 64;
  if (lane == 0 || lane == 63)
    printf("wave %u lane %u says this in more than one packet: %u\n", wave, lane, wave);
}

// What HIP's assert does. Its output comes before the error.
// RUN: not %{run} --kernel=asserts > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix=STDOUT --implicit-check-not=assert < %t.out
// RUN: FileCheck %s --check-prefix=STDERR < %t.err
// STDOUT: so far so good
// STDERR: assertion failed
// STDERR: error: kernel 'asserts' failed: the device stopped it with HSA_STATUS_ERROR_EXCEPTION
KERNEL asserts() {
  printf("so far so good\n");
  __ockl_fprintf_append_string_n(__ockl_fprintf_stderr_begin(), "assertion failed\n", 18, 1);
  __builtin_trap();
}

// Small blocks come from a slab and large ones straight from the host.
// RUN: %{run} --kernel=allocates --block=4 --arg=4xi32 --arg=i32=16 --print=0 \
// RUN:   | FileCheck %s --check-prefix=HEAP
// RUN: %{run} --kernel=allocates --block=4 --arg=4xi32 --arg=i32=100000 --print=0 \
// RUN:   | FileCheck %s --check-prefix=HEAP
// HEAP: 0 11 22 33
KERNEL allocates(int *out, int count) {
  auto *block = reinterpret_cast<volatile int *>(__ockl_dm_alloc(count * sizeof(int)));
  block[0] = threadId();
  block[count - 1] = 10 * threadId();
  out[threadId()] = block[0] + block[count - 1];
  __ockl_dm_dealloc(reinterpret_cast<Word>(block));
}

// RUN: not %{run} --kernel=callsHost 2>&1 | FileCheck %s --check-prefix=CALL
// CALL: error: kernel 'callsHost' failed: it asked for the hostcall function-call service, which is refused
KERNEL callsHost() { __ockl_call_host_function(0x1000, 0, 0, 0, 0, 0, 0, 0); }

// lit's own shell would keep the pipe open.
// RUN: sh -c '%{run} --kernel=endless --timeout=20 | head -1' 2> %t.err
// RUN: FileCheck %s --check-prefix=PIPE < %t.err
// PIPE: error: kernel 'endless' failed: cannot print its output: the pipe is closed
KERNEL endless() {
  for (;;)
    printf("again\n");
}
