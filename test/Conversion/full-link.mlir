// REQUIRES: rocm
// RUN: rm -rf %t.dump
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 dump-dir=%t.dump" -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %{extract} %t.hsaco < %t.mlir
// RUN: llvm-readelf --file-header --dyn-syms %t.hsaco \
// RUN:   | FileCheck %s --check-prefix=ELF --implicit-check-not=__ocml
// RUN: cmp %t.hsaco %t.dump/kernels.hsaco
// RUN: ls %t.dump/kernels.ll %t.dump/kernels.s %t.dump/kernels.o

// Stock MLIR's host lowering takes the result.
// RUN: mlir-opt %t.mlir --gpu-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=HOST

// ELF: Type: DYN
// ELF: sine.kd

// HOST: c"\7FELF
// HOST: call void @mgpuLaunchKernel({{.*}}, i64 5)

module attributes {gpu.container_module} {
  // CHECK: gpu.binary @kernels
  // CHECK-SAME: #gpu.kernel_metadata<"sine", (memref<64xf32>) -> (), metadata = {
  // CHECK-SAME: group_segment_fixed_size = 256 :
  // CHECK-SAME: kernarg_segment_size = 40 :
  // CHECK-SAME: max_flat_workgroup_size = 64 :
  // CHECK-SAME: vgpr_count = {{[1-9]}}
  // CHECK-SAME: wavefront_size = 64 :
  // CHECK-SAME: bin = "\7FELF
  gpu.module @kernels {
    gpu.func @sine(%data: memref<64xf32>) workgroup(%tile: memref<64xf32, 3>) kernel {
      %i = gpu.thread_id x
      %j = gpu.block_id x
      %x = memref.load %data[%i] : memref<64xf32>
      memref.store %x, %tile[%i] : memref<64xf32, 3>
      gpu.barrier
      %y = memref.load %tile[%j] : memref<64xf32, 3>
      %z = math.sin %y : f32
      memref.store %z, %data[%i] : memref<64xf32>
      gpu.return
    }
  }

  // CHECK: func.func @host(%[[DATA:.*]]: memref<64xf32>)
  // CHECK: gpu.launch_func @kernels::@sine {{.*}} args(%[[DATA]] : memref<64xf32>)
  func.func @host(%data: memref<64xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    gpu.launch_func @kernels::@sine blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%data : memref<64xf32>)
    return
  }
}
