// RUN: sh -c 'ulimit -s 1024; mlir-rocm-runner %s --device=emulator' | FileCheck %s
// RUN: env -u HSACO_CRASH_LOG sh -c 'ulimit -s 1024; ! mlir-rocm-runner %s --device=emulator --avoid-miscompiles=false'
// CHECK: 1249975000

// A time-stepping loop: one small launch for each of N steps.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 50000 : index
  %zero = arith.constant 0 : i64
  %sum = gpu.alloc host_shared () : memref<1xi64>
  memref.store %zero, %sum[%c0] : memref<1xi64>
  scf.for %step = %c0 to %steps step %c1 {
    %n = arith.index_cast %step : index to i64
    %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %old = memref.load %sum[%c0] : memref<1xi64>
      %new = arith.addi %old, %n : i64
      memref.store %new, %sum[%c0] : memref<1xi64>
      gpu.terminator
    }
  }
  %h = memref.alloc() : memref<1xi64>
  gpu.memcpy %h, %sum : memref<1xi64>, memref<1xi64>
  %r = memref.load %h[%c0] : memref<1xi64>
  vector.print %r : i64
  return
}
