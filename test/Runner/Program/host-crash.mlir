// A crash of the host code is an error, and what it printed before is kept.
// REQUIRES: rocm
// RUN: not mlir-rocm-runner %s --device=emulator > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix=OUT < %t.out
// RUN: FileCheck %s --check-prefix=ERR < %t.err
// OUT: before
// ERR: error: {{.*}}host code

func.func @main() {
  %buffer = gpu.alloc () : memref<f32>
  vector.print str "before\n"
  %value = memref.load %buffer[] : memref<f32>
  vector.print %value : f32
  return
}
