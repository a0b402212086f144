// RUN: hsaco-opt %s --convert-gpu-module-to-rocdl="chip=gfx1100 wave-size=64" -o %t.lowered
// RUN: FileCheck %s < %t.lowered

// gpu-to-hsaco takes the result, and makes the same object as from the source.
// RUN: hsaco-compile %t.lowered --test-mode -o %t.two-steps
// RUN: hsaco-compile %s --test-mode --chip=gfx1100 --wave-size=64 -o %t.one-step
// RUN: cmp %t.one-step %t.two-steps
// RUN: hsaco-opt %t.lowered --gpu-to-hsaco=test-mode=true | FileCheck %s --check-prefix=BINARY
// BINARY: gpu.binary @kernels {{.*}}chip = "gfx1100"

// RUN: not hsaco-opt %t.lowered --gpu-to-hsaco="test-mode=true chip=gfx1100" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OTHER
// OTHER: error: this module was lowered for gfx1100 with waves of 64, so it cannot be compiled for gfx1100 with waves of 32
// RUN: not hsaco-opt %s --convert-gpu-module-to-rocdl=chip=gfx942,gfx950 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SEVERAL
// SEVERAL: error: a module can be lowered for one target, not 2

module attributes {gpu.container_module} {
  // CHECK: gpu.module @kernels [#rocdl.target<chip = "gfx1100", {{.*}}flags = {wave64}>] attributes {hsaco.lowered
  gpu.module @kernels {
    // CHECK: llvm.func @kernel
    // CHECK-SAME: hsaco.signature = (memref<?xf32>) -> ()
    // CHECK: rocdl.workitem.id.x
    // CHECK: llvm.load
    // CHECK: rocdl.ballot %{{.*}} : i64
    // CHECK: llvm.store
    gpu.func @kernel(%data: memref<?xf32>) kernel {
      %i = gpu.thread_id x
      %x = memref.load %data[%i] : memref<?xf32>
      %sum = gpu.subgroup_reduce add %x : (f32) -> f32
      memref.store %sum, %data[%i] : memref<?xf32>
      gpu.return
    }
  }
  // CHECK: func.func @host
  // CHECK: gpu.launch_func {{.*}} : memref<?xf32>)
  func.func @host(%data: memref<?xf32>, %n: index) {
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%data : memref<?xf32>)
    return
  }
}
