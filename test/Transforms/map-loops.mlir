// RUN: hsaco-opt %s --hsaco-map-loops --verify-diagnostics | FileCheck %s --implicit-check-not=linalg.

// CHECK: module attributes {hsaco.place_buffers}

// 3000 elements take 12 blocks of 256, and only the reduction stays a loop.
// CHECK-LABEL: func @product
// CHECK-DAG: %[[BLOCKS:.*]] = arith.constant 12 : index
// CHECK-DAG: %[[THREADS:.*]] = arith.constant 256 : index
// CHECK: gpu.launch
// CHECK: scf.if
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: gpu.terminator
func.func @product(%a: memref<30x7xf32>, %b: memref<7x100xf32>, %c: memref<30x100xf32>) {
  linalg.matmul ins(%a, %b : memref<30x7xf32>, memref<7x100xf32>) outs(%c : memref<30x100xf32>)
  return
}

// CHECK-LABEL: func @unmapped
// CHECK-NOT: gpu.launch
// CHECK: scf.forall
func.func @unmapped(%a: memref<8xindex>) {
  scf.forall (%i) in (8) {
    memref.store %i, %a[%i] : memref<8xindex>
  }
  return
}

// CHECK-LABEL: func @prints
// CHECK-NOT: gpu.launch
// CHECK: scf.for
func.func @prints(%a: memref<8xf32>) {
  // expected-warning @below {{this 'linalg.generic' runs on the host}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<8xf32>) {
  ^bb0(%x: f32):
    // expected-note @below {{this 'vector.print' cannot be part of a kernel}}
    vector.print %x : f32
    linalg.yield %x : f32
  }
  return
}
