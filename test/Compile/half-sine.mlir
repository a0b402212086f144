// A direct call of the f16 sine is right even with device libs where it is not.
// REQUIRES: rocm
// RUN: hsaco-compile %s --chip=gfx942 -o %t.hsaco
// RUN: mlir-rocm-runner %t.hsaco --device=emulator --kernel=sine --grid=1 --block=2 \
// RUN:   --arg=2xf16=1,-0.5 --print=0 | FileCheck %s
// CHECK: 0.841{{[0-9]*}} -0.479{{[0-9]*$}}
gpu.module @kernels {
  func.func private @__ocml_sin_f16(f16) -> f16
  gpu.func @sine(%values: memref<2xf16>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<2xf16>
    %y = func.call @__ocml_sin_f16(%x) : (f16) -> f16
    memref.store %y, %values[%i] : memref<2xf16>
    gpu.return
  }
}
