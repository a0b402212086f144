// A crash of the host code is an error, and what it printed before is kept.
// REQUIRES: rocm
// RUN: env -u HSACO_CRASH_LOG not mlir-rocm-runner %s --device=emulator > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix=OUT < %t.out
// RUN: FileCheck %s --check-prefix=ERR < %t.err
// OUT: before
// ERR: error: the program's host code crashed (Floating point exception)
// ERR-NOT: bug

// RUN: not mlir-rocm-runner %s --device=emulator -e peek 2>&1 | FileCheck %s --check-prefix=PEEK
// PEEK: error: {{.*}}by the host{{.*}}device memory

memref.global @zero : memref<i32> = dense<0>

func.func @main() {
  vector.print str "before\n"
  %global = memref.get_global @zero : memref<i32>
  %zero = memref.load %global[] : memref<i32>
  %seven = arith.constant 7 : i32
  %quotient = arith.divsi %seven, %zero : i32
  vector.print %quotient : i32
  return
}

func.func @peek() {
  %buffer = gpu.alloc () : memref<f32>
  %value = memref.load %buffer[] : memref<f32>
  vector.print %value : f32
  return
}
