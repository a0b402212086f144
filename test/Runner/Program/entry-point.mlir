// REQUIRES: rocm
// RUN: mlir-rocm-runner %s -e answer | FileCheck %s --check-prefix=INT --match-full-lines
// RUN: mlir-rocm-runner %s -e answer --entry-point-result=i64 -O3 | FileCheck %s --check-prefix=INT
// RUN: mlir-rocm-runner %s -e answer --entry-point-result=void | count 0
// RUN: mlir-rocm-runner - -e sine < %s | FileCheck %s --check-prefix=FLOAT --match-full-lines
// INT: -42
// FLOAT: 8.414710e-01

// RUN: not mlir-rocm-runner %s 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: error: there is no host function 'main' to run; to run 'answer', name it with -e

// RUN: not mlir-rocm-runner %s -e answer --entry-point-result=f32 2>&1 | FileCheck %s --check-prefix=TYPE
// TYPE: entry-point.mlir:[[#@LINE+1]]:1: error: the entry point returns i64, but --entry-point-result is f32
func.func @answer() -> i64 {
  %answer = arith.constant -42 : i64
  return %answer : i64
}

// RUN: not mlir-rocm-runner %s -e of 2>&1 | FileCheck %s --check-prefix=ARGUMENTS
// ARGUMENTS: error: the entry point cannot take arguments
func.func @of(%x: f32) -> f32 {
  %y = math.sin %x : f32
  return %y : f32
}

func.func private @sine() -> f32 {
  %one = arith.constant 1.0 : f32
  %y = func.call @of(%one) : (f32) -> f32
  return %y : f32
}
