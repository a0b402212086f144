// The kernels of test/Unit/Runtime/CallTest.cpp.

// REQUIRES: rocm
// DEFINE: %{call} = env HSACO_DEVICE=emulator KERNELS=%t.hsaco \
// DEFINE:   %{build}/test/Unit/runtime-api-test --gtest_filter='Call.*' | FileCheck %s
// RUN: hsaco-compile %s --chip=gfx942 -o %t.hsaco
// RUN: %{call}
// CHECK: PASSED ] 3 tests

!Any = memref<?x?xf32, strided<[?, ?], offset: ?>>
!Column = memref<3xf32, strided<[4], offset: 1000>>
gpu.module @kernels {
  gpu.func @scale(%factor: f32, %view: !Any) kernel {
    %i = gpu.thread_id x
    %j = gpu.thread_id y
    %old = memref.load %view[%i, %j] : !Any
    %new = arith.mulf %old, %factor : f32
    memref.store %new, %view[%i, %j] : !Any
    gpu.return
  }
  gpu.func @mark(%column: !Column, %row: index) kernel {
    %mark = arith.constant -1.0 : f32
    memref.store %mark, %column[%row] : !Column
    gpu.return
  }
  gpu.func @dense(%matrix: memref<?x?xf32>) kernel {
    gpu.return
  }
}
