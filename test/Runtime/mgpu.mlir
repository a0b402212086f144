// Memory and streams as MLIR programs use them.

// REQUIRES: rocm
// RUN: mlir-rocm-runner %s -e registers_a_strided_view | FileCheck %s --check-prefix=VIEW
// RUN: mlir-rocm-runner %s -e shares_with_the_host | FileCheck %s --check-prefix=SHARED
// RUN: mlir-rocm-runner %s -e chains_thousands_of_streams | FileCheck %s --check-prefix=STREAMS
// RUN: mlir-rocm-runner %s -e has_nothing_to_do | FileCheck %s --check-prefix=NOTHING
// RUN: not mlir-rocm-runner %s -e frees_twice 2>&1 | FileCheck %s --check-prefix=TWICE

!view = memref<?xi32, strided<[?], offset: ?>>

// values[i] = values[i] * 3 + term, with a block for each element.
func.func @step(%values: !view, %term: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %values, %c0 : !view
  gpu.launch blocks(%i, %by, %bz) in (%gx = %count, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %three = arith.constant 3 : i32
    %old = memref.load %values[%i] : !view
    %scaled = arith.muli %old, %three : i32
    %new = arith.addi %scaled, %term : i32
    memref.store %new, %values[%i] : !view
    gpu.terminator
  }
  return
}

func.func @print(%values: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %values[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}

func.func @fill(%values: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<8xi32>
  vector.store %ones, %values[%c0] : memref<8xi32>, vector<8xi32>
  return
}

// VIEW: ( 1, 1, 1, 5, 1, 5, 1, 5 )
func.func @registers_a_strided_view() {
  %two = arith.constant 2 : i32
  %host = memref.alloc() : memref<8xi32>
  call @fill(%host) : (memref<8xi32>) -> ()
  %part = memref.subview %host[3] [3] [2] : memref<8xi32> to memref<3xi32, strided<[2], offset: 3>>
  %view = memref.cast %part : memref<3xi32, strided<[2], offset: 3>> to !view
  %unranked = memref.cast %view : !view to memref<*xi32>
  gpu.host_register %unranked : memref<*xi32>
  call @step(%view, %two) : (!view, i32) -> ()
  gpu.host_unregister %unranked : memref<*xi32>
  call @print(%host) : (memref<8xi32>) -> ()
  memref.dealloc %host : memref<8xi32>
  return
}

// SHARED: ( 5, 5, 5, 5, 5, 5, 5, 5 )
func.func @shares_with_the_host() {
  %two = arith.constant 2 : i32
  %shared = gpu.alloc host_shared () : memref<8xi32>
  call @fill(%shared) : (memref<8xi32>) -> ()
  %view = memref.cast %shared : memref<8xi32> to !view
  call @step(%view, %two) : (!view, i32) -> ()
  call @print(%shared) : (memref<8xi32>) -> ()
  gpu.dealloc %shared : memref<8xi32>
  return
}

// Each launch has a stream of its own, and the result depends on their order.
// STREAMS: ( 1592004317, 1, 1,
func.func @chains_thousands_of_streams() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 3000 : index
  %shared = gpu.alloc host_shared () : memref<8xi32>
  call @fill(%shared) : (memref<8xi32>) -> ()
  %first = memref.subview %shared[0] [1] [1] : memref<8xi32> to memref<1xi32, strided<[1]>>
  %view = memref.cast %first : memref<1xi32, strided<[1]>> to !view
  scf.for %i = %c0 to %count step %c1 {
    %term = arith.index_cast %i : index to i32
    func.call @step(%view, %term) : (!view, i32) -> ()
  }
  call @print(%shared) : (memref<8xi32>) -> ()
  return
}

// An empty buffer may be registered, and a grid with no blocks does nothing.
// NOTHING: 2
func.func @has_nothing_to_do() {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2 : i32
  %host = memref.alloc(%c0) : memref<?xi32>
  %unranked = memref.cast %host : memref<?xi32> to memref<*xi32>
  gpu.host_register %unranked : memref<*xi32>
  %device = gpu.alloc (%c0) : memref<?xi32>
  gpu.memcpy %device, %host : memref<?xi32>, memref<?xi32>
  %view = memref.cast %device : memref<?xi32> to !view
  call @step(%view, %two) : (!view, i32) -> ()
  gpu.dealloc %device : memref<?xi32>
  gpu.host_unregister %unranked : memref<*xi32>
  memref.dealloc %host : memref<?xi32>
  vector.print %two : i32
  return
}

// TWICE: error: cannot free {{.*}} freed before
func.func @frees_twice() {
  %device = gpu.alloc () : memref<8xi32>
  gpu.dealloc %device : memref<8xi32>
  gpu.dealloc %device : memref<8xi32>
  return
}
