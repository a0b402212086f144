// A program on LLVM's liboffload finds the emulator through LD_LIBRARY_PATH alone.
// A sanitized library cannot be loaded into a program that is not.

// REQUIRES: rocm, liboffload
// UNSUPPORTED: sanitizers
// RUN: clang %S/Inputs/offload-client.c -I%{llvm-lib}/../include -L%{llvm-lib} -lLLVMOffload \
// RUN:   -Wl,-rpath,%{llvm-lib} -o %t.client
// DEFINE: %{client} = env LD_LIBRARY_PATH=%{lib}/hsaco-emulator HSACO_EMULATOR_STATS=1

// RUN: hsaco-compile %s --chip=gfx942 --bare-pointers -o %t.hsaco
// RUN: %{client} %t.client %t.hsaco 2>&1 | FileCheck %s
// RUN: hsaco-compile %s --chip=gfx1100 --bare-pointers -o %t.hsaco
// RUN: %{client} HSACO_EMULATOR_CHIP=gfx1100 %t.client %t.hsaco 2>&1 | FileCheck %s

// CHECK-DAG: 1024 of 1024 right; the last is 2301.75
// CHECK-DAG: stats: kernel 'scale'
// CHECK-DAG: launches: 2,

gpu.module @kernels {
  gpu.func @scale(%values: memref<1024xf32>, %factor: f32) kernel {
    %i = gpu.global_id x
    %value = memref.load %values[%i] : memref<1024xf32>
    %scaled = arith.mulf %value, %factor : f32
    memref.store %scaled, %values[%i] : memref<1024xf32>
    gpu.return
  }
}
