// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 test-mode=true" | %{extract} %t.o
// RUN: llvm-readelf --notes %t.o | FileCheck %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK: .max_flat_workgroup_size: 384
    // CHECK-NEXT: .name: known
    // CHECK: .reqd_workgroup_size:
    // CHECK-NEXT: - 16
    // CHECK-NEXT: - 8
    // CHECK-NEXT: - 3
    gpu.func @known() kernel attributes {known_block_size = array<i32: 16, 8, 3>} { gpu.return }
    // CHECK: .max_flat_workgroup_size: 900
    // CHECK-NEXT: .name: largest_launch
    gpu.func @largest_launch() kernel { gpu.return }
    // CHECK: .max_flat_workgroup_size: 1024
    // CHECK-NEXT: .name: dynamic_launch
    gpu.func @dynamic_launch() kernel { gpu.return }
    // CHECK: .max_flat_workgroup_size: 256
    // CHECK-NEXT: .name: no_launch
    gpu.func @no_launch() kernel { gpu.return }
    // CHECK: .max_flat_workgroup_size: 128
    // CHECK-NEXT: .name: stated
    llvm.func @stated() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 128 : i32} {
      llvm.return
    }
  }

  func.func @host(%n: index) {
    %c1 = arith.constant 1 : index
    %c30 = arith.constant 30 : index
    gpu.launch_func @kernels::@largest_launch blocks in (%c1, %c1, %c1) threads in (%c30, %c30, %c1)
    gpu.launch_func @kernels::@largest_launch blocks in (%c1, %c1, %c1) threads in (%c30, %c1, %c1)
    gpu.launch_func @kernels::@dynamic_launch blocks in (%c1, %c1, %c1) threads in (%c30, %c1, %c1)
    gpu.launch_func @kernels::@dynamic_launch blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
    return
  }
}
