// RUN: hsaco-opt %s --hsaco-convert-host-to-llvm | FileCheck %s

module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#rocdl.target, "">]

  // CHECK-LABEL: llvm.func @loop
  // CHECK: %[[TOP:.*]] = llvm.intr.stacksave
  // CHECK-NEXT: gpu.launch_func {{.*}} args(%{{.*}} : !llvm.ptr, %{{.*}} : !llvm.ptr, %{{.*}} : i64)
  // CHECK-NEXT: llvm.intr.stackrestore %[[TOP]]
  func.func @loop(%data: memref<f32>, %n: index) {
    cf.br ^again
  ^again:
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%data : memref<f32>)
    cf.br ^again
  }

  // Another dialect brings its own conversion.
  // CHECK-LABEL: llvm.func @interface
  // CHECK: llvm.getelementptr
  func.func @interface(%p: !ptr.ptr<#ptr.generic_space>, %i: i64) -> !ptr.ptr<#ptr.generic_space> {
    %q = ptr.ptr_add %p, %i : !ptr.ptr<#ptr.generic_space>, i64
    return %q : !ptr.ptr<#ptr.generic_space>
  }
}
