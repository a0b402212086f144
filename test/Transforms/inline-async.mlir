// RUN: hsaco-opt %s --hsaco-inline-async | FileCheck %s --implicit-check-not=async.

// CHECK-LABEL: func @chain
// CHECK-SAME: (%[[X:.*]]: f32)
// CHECK: %[[SUM:.*]] = arith.addf %[[X]], %[[X]]
// CHECK: %[[PRODUCT:.*]] = arith.mulf %[[SUM]], %[[X]]
// CHECK: return %[[PRODUCT]]
func.func @chain(%x: f32) -> f32 {
  %first, %sum = async.execute -> !async.value<f32> {
    %y = arith.addf %x, %x : f32
    async.yield %y : f32
  }
  %second, %product = async.execute [%first] (%sum as %y: !async.value<f32>) -> !async.value<f32> {
    %z = arith.mulf %y, %x : f32
    async.yield %z : f32
  }
  %result = async.await %product : !async.value<f32>
  return %result : f32
}

// CHECK: func.func @task(%{{.*}}: i32) -> (i1, i32)
async.func @task(%x: i32) -> (!async.token, !async.value<i32>) {
  return %x : i32
}
