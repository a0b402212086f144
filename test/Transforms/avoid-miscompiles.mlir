// RUN: hsaco-opt %s --hsaco-avoid-miscompiles | FileCheck %s

// CHECK-LABEL: @masked_maximum
// CHECK-SAME: (%[[V:.*]]: vector<4xf32>, %[[MASK:.*]]: vector<4xi1>, %[[ACC:.*]]: f32)
// CHECK-NEXT: %[[FILLER:.*]] = vector.broadcast %[[ACC]]
// CHECK-NEXT: %[[FILLED:.*]] = arith.select %[[MASK]], %[[V]], %[[FILLER]]
// CHECK-NEXT: vector.reduction <maximumf>, %[[FILLED]], %[[ACC]]
func.func @masked_maximum(%v: vector<4xf32>, %mask: vector<4xi1>, %acc: f32) -> f32 {
  %r = vector.mask %mask { vector.reduction <maximumf>, %v, %acc : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
}

// CHECK-LABEL: @counters
// CHECK: scf.for %[[I:.*]] = {{.*}} : i32 {
// CHECK-NEXT: arith.trunci %[[I]] : i32 to i8
// CHECK: scf.for {{.*}} : i32 {
// CHECK-NEXT: vector.print
func.func @counters(%byte: i8, %word: i32) {
  scf.for %i = %byte to %byte step %byte : i8 { vector.print %i : i8 }
  scf.for %i = %word to %word step %word : i32 { vector.print %i : i32 }
  return
}

// CHECK: func.func private @tanh.own
func.func private @tanh(%x: f64) -> f64 { return %x : f64 }
