// RUN: hsaco-opt %s --pass-pipeline="builtin.module(hsaco-expand-ops, gpu.module(hsaco-expand-ops{chip=gfx942}))" \
// RUN:   | FileCheck %s

// CHECK-LABEL: func.func @host
// CHECK: llvm.call @sinf
// CHECK: llvm.call @dprintf
// CHECK: llvm.call @_exit
func.func @host(%x: f32, %holds: i1) -> f32 {
  %y = math.sin %x : f32
  cf.assert %holds, "it does not hold"
  return %y : f32
}

gpu.module @kernels {
  // CHECK-LABEL: func.func @math
  // CHECK-COUNT-2: llvm.call @__ocml_sin_f32
  // CHECK: math.exp
  func.func @math(%x: vector<2xf32>) -> vector<2xf32> {
    %y = math.sin %x : vector<2xf32>
    %z = math.exp %y : vector<2xf32>
    return %z : vector<2xf32>
  }

  // CHECK-LABEL: gpu.func @lanes
  // CHECK: rocdl.workitem.id.x range <i32, 0, 64>
  // CHECK-COUNT-4: rocdl.update.dpp
  // CHECK: rocdl.ds_swizzle
  // CHECK-COUNT-2: rocdl.readlane
  // CHECK: llvm.call @__ockl_printf_begin
  gpu.func @lanes(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %i = gpu.thread_id x
    %sum = gpu.subgroup_reduce add %x : (f32) -> f32
    gpu.printf "%ld %f\n", %i, %sum : index, f32
    gpu.return
  }

  // CHECK-LABEL: func.func @memory
  // CHECK: scf.for
  // CHECK-NEXT: memref.load
  // CHECK: memref.generic_atomic_rmw
  // CHECK: arith.mulf
  func.func @memory(%a: memref<4xf32, strided<[2]>>, %b: memref<4xf32>, %i: index, %x: f32) {
    memref.copy %a, %b : memref<4xf32, strided<[2]>> to memref<4xf32>
    %old = memref.atomic_rmw mulf %x, %b[%i] : (f32, memref<4xf32>) -> f32
    return
  }
}
