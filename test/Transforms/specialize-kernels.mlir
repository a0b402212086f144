// RUN: hsaco-opt %s --hsaco-specialize-kernels | FileCheck %s

module attributes {gpu.container_module} {
  // CHECK: gpu.module @fixed attributes {hsaco.narrow_index}
  // CHECK: gpu.func @kernel(%{{.*}}: !llvm.ptr) kernel
  // CHECK-SAME: known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 1, 1, 1>
  // CHECK: arith.constant 2.0
  // CHECK: memref.reinterpret_cast {{.*}} sizes: [64], strides: [1]
  gpu.module @fixed {
    gpu.func @kernel(%unused: i64, %value: f32, %data: memref<64xf32>) kernel {
      %i = gpu.thread_id x
      memref.store %value, %data[%i] : memref<64xf32>
      gpu.return
    }
  }
  // Of the descriptor only the row length is passed.
  // CHECK: gpu.module @dynamic {
  // CHECK: gpu.func @kernel(%{{.*}}: f32, %{{.*}}: !llvm.ptr, %{{.*}}: index) kernel
  // CHECK-NOT: known_block_size
  gpu.module @dynamic {
    gpu.func @kernel(%value: f32, %data: memref<?x?xf32>) kernel {
      %i = gpu.thread_id x
      memref.store %value, %data[%i, %i] : memref<?x?xf32>
      gpu.return
    }
  }
  // CHECK-LABEL: func.func @host
  // CHECK: gpu.launch_func @fixed::@kernel {{.*}} args(%{{[0-9]+}} : !llvm.ptr)
  // CHECK: memref.extract_strided_metadata
  // CHECK: gpu.launch_func @dynamic::@kernel {{.*}} : !llvm.ptr, %sizes#1 : index)
  func.func @host(%n: i64, %x: f32, %size: index, %a: memref<64xf32>, %b: memref<?x?xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %two = arith.constant 2.0 : f32
    gpu.launch_func @fixed::@kernel blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%n : i64, %two : f32, %a : memref<64xf32>)
    gpu.launch_func @dynamic::@kernel blocks in (%c1, %c1, %c1) threads in (%size, %c1, %c1)
        args(%x : f32, %b : memref<?x?xf32>)
    return
  }
}
