// The pipeline sees every launch, so a kernel gets only what it needs.
// RUN: rm -rf %t.dump
// RUN: hsaco-opt %s -o %t.mlir \
// RUN:   --gpu-lower-to-hsaco-pipeline="chip=gfx942 test-mode=true opt-level=0 dump-dir=%t.dump"
// RUN: cat %t.dump/small.ll %t.dump/overflowing.ll %t.dump/dynamic.ll | FileCheck %s

// With several chips the host embeds a bundle of them all.
// RUN: %if rocm %{ hsaco-opt %s --gpu-lower-to-hsaco-pipeline=chip=gfx942,gfx1100 \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=BUNDLE %}
// BUNDLE-COUNT-3: c"__CLANG_OFFLOAD_BUNDLE__{{.*}}--gfx942{{.*}}--gfx1100

module attributes {gpu.container_module} {
  // CHECK: amdgpu_kernel void @kernel(ptr %0) {{.*}}!reqd_work_group_size
  // CHECK-NOT: __ockl_get_local_size
  // CHECK: getelementptr inbounds nuw float, ptr %{{.*}}, i32
  // CHECK: store float 2.0
  gpu.module @small {
    gpu.func @kernel(%unused: i64, %constant: f32, %data: memref<4096xf32>) kernel {
      %block = gpu.block_id x
      %size = gpu.block_dim x
      %i = arith.muli %block, %size : index
      memref.store %constant, %data[%i] : memref<4096xf32>
      gpu.return
    }
  }

  // An intermediate value needs more than 32 bits.
  // CHECK: amdgpu_kernel void @kernel(ptr %0)
  // CHECK: mul i64 %{{.*}}, 100000000
  gpu.module @overflowing {
    gpu.func @kernel(%data: memref<i32>) kernel {
      %thread = gpu.thread_id x
      %large = arith.constant 100000000 : index
      %product = arith.muli %thread, %large : index
      %back = arith.divui %product, %large : index
      %value = arith.index_cast %back : index to i32
      memref.store %value, %data[] : memref<i32>
      gpu.return
    }
  }

  // Of the memref's seven fields only its pointer and its row length are passed.
  // The launches disagree on the value and on the block size.
  // CHECK: amdgpu_kernel void @kernel(float %0, ptr %1, i64 %2)
  // CHECK: __ockl_get_local_size
  gpu.module @dynamic {
    gpu.func @kernel(%value: f32, %data: memref<?x?xf32>) kernel {
      %i = gpu.block_dim x
      memref.store %value, %data[%i, %i] : memref<?x?xf32>
      gpu.return
    }
  }

  func.func @host(%n: i64, %a: memref<4096xf32>, %b: memref<i32>, %c: memref<?x?xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %one = arith.constant 1.0 : f32
    %two = arith.constant 2.0 : f32
    gpu.launch_func @small::@kernel blocks in (%c64, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%n : i64, %two : f32, %a : memref<4096xf32>)
    gpu.launch_func @overflowing::@kernel blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%b : memref<i32>)
    gpu.launch_func @dynamic::@kernel blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%one : f32, %c : memref<?x?xf32>)
    gpu.launch_func @dynamic::@kernel blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%two : f32, %c : memref<?x?xf32>)
    return
  }
}
