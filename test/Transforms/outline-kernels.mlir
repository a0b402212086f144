// RUN: hsaco-opt %s --hsaco-outline-kernels | FileCheck %s

// The constant is sunk into the kernel, and the callee is copied.
// CHECK: gpu.launch_func @host_kernel::@host_kernel {{.*}} args(%{{.*}} : memref<4xf32>)
// CHECK: gpu.module @host_kernel
// CHECK: gpu.func @host_kernel(%{{.*}}: memref<4xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>
// CHECK: arith.constant 2.0
// CHECK: func.func private @square
func.func private @square(%x: f32) -> f32 {
  %y = arith.mulf %x, %x : f32
  return %y : f32
}
func.func @host(%m: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %two = arith.constant 2.0 : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = func.call @square(%two) : (f32) -> f32
    memref.store %v, %m[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}
