// Stock MLIR from end to end: its lowering, its serializer and its runner.

// REQUIRES: rocm
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir -p %t/amdgcn %t/llvm/bin
// RUN: ln -s %{device-libs} %t/amdgcn/bitcode && ln -s %{llvm-lib}/../bin/ld.lld %t/llvm/bin/
// RUN: mlir-opt %s -o %t/lowered.mlir --pass-pipeline="builtin.module( \
// RUN:   convert-scf-to-cf, rocdl-attach-target{chip=gfx942 abi=500}, \
// RUN:   gpu.module(convert-gpu-to-rocdl{chipset=gfx942 runtime=HIP}, reconcile-unrealized-casts), \
// RUN:   gpu-to-llvm, reconcile-unrealized-casts, gpu-module-to-binary{toolkit=%t})"
// DEFINE: %{stock} = env HSACO_DEVICE=emulator mlir-runner %t/lowered.mlir --entry-point-result=void \
// DEFINE:   --shared-libs=%{lib}/libhsaco_runtime.so,%{llvm-lib}/libmlir_c_runner_utils.so

// RUN: %{stock} | FileCheck %s
// RUN: mlir-rocm-runner --device=emulator %t/lowered.mlir | FileCheck %s
// CHECK:      1
// CHECK-NEXT: device sees 1
// CHECK-NEXT: 2

// A program that ends with work pending still prints, and still fails.
// RUN: not %{stock} -e forgetful > %t/out 2> %t/err
// RUN: FileCheck %s --check-prefix=PENDING < %t/out
// RUN: FileCheck %s --check-prefix=FAULT < %t/err
// PENDING: device sees 7
// FAULT: error: kernel 'increment' failed: memory fault

// Every function of upstream's ROCm wrappers is exported, and no LLVM.
// RUN: llvm-nm -D --defined-only -j %{lib}/libhsaco_runtime.so | grep -v '^hsaco_' | xargs \
// RUN:   | FileCheck %s --check-prefix=EXPORTS --match-full-lines
// EXPORTS: mgpuEventCreate mgpuEventDestroy mgpuEventElapsedTime mgpuEventRecord mgpuEventSynchronize mgpuLaunchClusterKernel mgpuLaunchKernel mgpuMemAlloc mgpuMemFree mgpuMemGetDeviceMemRef1dFloat mgpuMemGetDeviceMemRef1dInt32 mgpuMemHostRegister mgpuMemHostRegisterMemRef mgpuMemHostUnregister mgpuMemHostUnregisterMemRef mgpuMemcpy mgpuMemcpyStrided mgpuMemset16 mgpuMemset32 mgpuMemsetStrided mgpuModuleGetFunction mgpuModuleLoad mgpuModuleLoadJIT mgpuModuleUnload mgpuSetDefaultDevice mgpuSetLocation mgpuStreamCreate mgpuStreamDestroy mgpuStreamSynchronize mgpuStreamWaitEvent

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @increment(%values: memref<?xi32>) kernel {
      %i = gpu.thread_id x
      %one = arith.constant 1 : i32
      %old = memref.load %values[%i] : memref<?xi32>
      gpu.printf "device sees %d\n", %old : i32
      %new = arith.addi %old, %one : i32
      memref.store %new, %values[%i] : memref<?xi32>
      gpu.return
    }
  }

  func.func private @mgpuMemGetDeviceMemRef1dInt32(memref<?xi32>) -> memref<?xi32>

  func.func @registered(%value: i32) -> memref<?xi32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %host = memref.alloc(%c1) : memref<?xi32>
    memref.store %value, %host[%c0] : memref<?xi32>
    %unranked = memref.cast %host : memref<?xi32> to memref<*xi32>
    gpu.host_register %unranked : memref<*xi32>
    return %host : memref<?xi32>
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %host = call @registered(%one) : (i32) -> memref<?xi32>
    %device = call @mgpuMemGetDeviceMemRef1dInt32(%host) : (memref<?xi32>) -> memref<?xi32>
    vector.print %one : i32
    gpu.launch_func @kernels::@increment blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%device : memref<?xi32>)
    %result = memref.load %host[%c0] : memref<?xi32>
    vector.print %result : i32
    return
  }

  func.func @forgetful() {
    %c1 = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    %good = call @registered(%seven) : (i32) -> memref<?xi32>
    %bad = memref.alloc(%c1) : memref<?xi32>
    %start = gpu.wait async
    %first = gpu.launch_func async [%start] @kernels::@increment
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%good : memref<?xi32>)
    %second = gpu.launch_func async [%first] @kernels::@increment
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%bad : memref<?xi32>)
    return
  }
}
