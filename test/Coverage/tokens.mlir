// Each function uses async tokens in a way that stock MLIR refuses or gets wrong.
// RUN: %{run} %s | FileCheck %s

!Cell = memref<i32>
module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @double(%cell: !Cell) kernel {
      %x = memref.load %cell[] : !Cell
      %y = arith.addi %x, %x : i32
      memref.store %y, %cell[] : !Cell
      gpu.return
    }
  }

  func.func @show(%cell: !Cell) {
    %host = memref.alloca() : !Cell
    gpu.memcpy %host, %cell : !Cell, !Cell
    %x = memref.load %host[] : !Cell
    vector.print %x : i32
    return
  }

  // CHECK: {{^2$}}
  func.func @no_or_two_dependencies(%cell: !Cell, %c1: index, %one: i32) {
    %set = gpu.memset async %cell, %one : !Cell, i32
    %other, %allocated = gpu.alloc async host_shared () : !Cell
    %run = gpu.launch_func async [%set, %allocated] @k::@double
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%cell : !Cell)
    gpu.memcpy [%run] %other, %cell : !Cell, !Cell
    call @show(%other) : (!Cell) -> ()
    return
  }

  // CHECK-NEXT: {{^8$}}
  func.func @used_after_a_wait(%cell: !Cell, %c1: index) {
    %start = gpu.wait async
    %first = gpu.launch_func async [%start] @k::@double
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%cell : !Cell)
    gpu.wait [%first]
    %second = gpu.launch_func async [%first] @k::@double
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%cell : !Cell)
    gpu.wait [%first, %second]
    call @show(%cell) : (!Cell) -> ()
    return
  }

  func.func @step(%cell: !Cell, %c1: index, %after: !gpu.async.token) -> !gpu.async.token {
    %done = gpu.launch_func async [%after] @k::@double
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%cell : !Cell)
    return %done : !gpu.async.token
  }

  // CHECK-NEXT: {{^64$}}
  func.func @through_loops_and_calls(%cell: !Cell, %c1: index) {
    %start = gpu.wait async
    %end = affine.for %i = 0 to 3 iter_args(%token = %start) -> !gpu.async.token {
      %next = func.call @step(%cell, %c1, %token) : (!Cell, index, !gpu.async.token) -> !gpu.async.token
      affine.yield %next : !gpu.async.token
    }
    gpu.wait [%end]
    call @show(%cell) : (!Cell) -> ()
    return
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %cell = gpu.alloc () : !Cell
    call @no_or_two_dependencies(%cell, %c1, %one) : (!Cell, index, i32) -> ()
    call @used_after_a_wait(%cell, %c1) : (!Cell, index) -> ()
    call @through_loops_and_calls(%cell, %c1) : (!Cell, index) -> ()
    gpu.dealloc %cell : !Cell
    return
  }
}
