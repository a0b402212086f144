// Code that LLVM 22's code generator gets wrong unless the backend steers past it.

// REQUIRES: rocm
// RUN: mlir-rocm-runner %s | FileCheck %s
// RUN: mlir-rocm-runner %s --device=emulator --chip=gfx90a | FileCheck %s
// RUN: mlir-rocm-runner %s --device=emulator --chip=gfx1100 | FileCheck %s

!Words = memref<4xi64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @run(%in: memref<2xi32>, %factors: memref<3xf32>, %out: !Words, %rounds: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %thread = gpu.thread_id x
      %narrow = memref.load %in[%thread] : memref<2xi32>
      %wide = arith.extui %narrow : i32 to i64
      %ones = arith.constant -1 : i64
      %mask = arith.xori %wide, %ones : i64
      scf.for %i = %c0 to %rounds step %c1 {
        %old = memref.load %out[%i] : !Words
        %new = arith.ori %old, %mask : i64
        memref.store %new, %out[%i] : !Words
      }
      %old = memref.atomic_rmw ori %mask, %out[%c2] : (i64, !Words) -> i64

      %a = memref.load %factors[%thread] : memref<3xf32>
      %b = memref.load %factors[%c2] : memref<3xf32>
      %product = arith.mulf %a, %b : f32
      %half = arith.truncf %product : f32 to f16
      %bits = arith.bitcast %half : f16 to i16
      // The same on values that every thread shares.
      %square = arith.mulf %b, %b : f32
      %zero = arith.truncf %square : f32 to f16
      %zero_bits = arith.bitcast %zero : f16 to i16
      %sum = arith.addi %bits, %zero_bits : i16
      %word = arith.extui %sum : i16 to i64
      memref.store %word, %out[%c3] : !Words
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %in = gpu.alloc host_shared () : memref<2xi32>
    %factors = gpu.alloc host_shared () : memref<3xf32>
    %out = gpu.alloc host_shared () : !Words
    %sevens = arith.constant dense<7> : vector<2xi32>
    %values = arith.constant dense<[-1.0, -1.0, 0.0]> : vector<3xf32>
    %start = arith.constant dense<[1, 2, 4, 0]> : vector<4xi64>
    vector.store %sevens, %in[%c0] : memref<2xi32>, vector<2xi32>
    vector.store %values, %factors[%c0] : memref<3xf32>, vector<3xf32>
    vector.store %start, %out[%c0] : !Words, vector<4xi64>
    // The count comes from memory, so that the loop stays one.
    %second = memref.load %out[%c1] : !Words
    %rounds = arith.index_cast %second : i64 to index
    gpu.launch_func @kernels::@run blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1)
        args(%in : memref<2xi32>, %factors : memref<3xf32>, %out : !Words, %rounds : index)
    %result = vector.load %out[%c0] : !Words, vector<4xi64>
    // CHECK: ( -7, -6, -4, 32768 )
    vector.print %result : vector<4xi64>
    return
  }
}
