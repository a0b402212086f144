// RUN: hsaco-opt %s --hsaco-prepare-kernels=bare-pointers=true | FileCheck %s

gpu.module @kernels {
  // CHECK: gpu.func @kernel(%{{.*}}: !llvm.ptr<1>, %{{.*}}: index)
  // CHECK-SAME: workgroup(%[[TILE:.*]] : memref<8xf32, #gpu.address_space<workgroup>>)
  // CHECK-DAG: memref.memory_space_cast %[[TILE]]
  // CHECK-DAG: memref.reinterpret_cast {{.*}} to memref<8xf32, #gpu.address_space<global>>
  gpu.func @kernel(%data: memref<8xf32, #gpu.address_space<global>>, %n: index)
      workgroup(%tile: memref<8xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: gpu.barrier
    // CHECK-NEXT: } {loop_annotation
    scf.for %i = %c0 to %n step %c1 {
      %v = memref.load %data[%i] : memref<8xf32, #gpu.address_space<global>>
      memref.store %v, %tile[%i] : memref<8xf32>
      gpu.barrier
    }
    gpu.return
  }
}
