// Line tables name the MLIR file and line, and leave the code as it is.
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 test-mode=true" | %{extract} %t.plain
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 test-mode=true debug-info=true" | %{extract} %t.lines
// RUN: llvm-objdump -d -l %t.lines | FileCheck %s
// RUN: llvm-objcopy --dump-section .text=%t.plain.text %t.plain /dev/null
// RUN: llvm-objcopy --dump-section .text=%t.lines.text %t.lines /dev/null
// RUN: cmp %t.plain.text %t.lines.text

gpu.module @kernels {
  func.func private @cube(%x: f32) -> f32 {
    %square = arith.mulf %x, %x : f32
    %cube = arith.mulf %square, %x : f32 loc("library.mlir":7:3)
    return %cube : f32
  }
  gpu.func @kernel(%data: memref<64xf32>) kernel {
    %i = gpu.thread_id x
    // CHECK: debug-info.mlir:[[@LINE+1]]
    %x = memref.load %data[%i] : memref<64xf32>
    // CHECK: library.mlir:7
    // CHECK-NEXT: v_mul_f32
    %y = func.call @cube(%x) : (f32) -> f32 loc(unknown)
    // CHECK: debug-info.mlir:[[@LINE+2]]
    // CHECK-NEXT: global_store_dword
    memref.store %y, %data[%i] : memref<64xf32>
    gpu.return
  }
}
