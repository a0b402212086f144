// Tokens as streams. The emulator's strict mode runs whatever no token orders
// newest first, so a dependency that the lowering loses changes a result.

// REQUIRES: rocm
// RUN: mlir-rocm-runner %s --check | FileCheck %s --match-full-lines
// RUN: mlir-rocm-runner %s -e two_devices --device=emulator --chip=gfx90a,gfx1100 --check \
// RUN:   | FileCheck %s --match-full-lines --check-prefix=TWO
// RUN: not mlir-rocm-runner %s -e two_devices --device=emulator 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: not mlir-rocm-runner %s -e copies_too_early --device=emulator --check 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COPY
// RUN: not mlir-rocm-runner %s -e frees_too_early --device=emulator --check 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FREE
// RUN: not mlir-rocm-runner %s -e waits_for_nothing --device=emulator 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEADLOCK

!Cell = memref<i32>
!Token = !gpu.async.token
module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @append(%cell: !Cell, %digit: i32) kernel {
      %ten = arith.constant 10 : i32
      %old = memref.load %cell[] : !Cell
      %shifted = arith.muli %old, %ten : i32
      %new = arith.addi %shifted, %digit : i32
      memref.store %new, %cell[] : !Cell
      gpu.return
    }
    gpu.func @wave_size(%cell: !Cell) kernel {
      %size = gpu.subgroup_size : index
      %value = arith.index_cast %size : index to i32
      memref.store %value, %cell[] : !Cell
      gpu.return
    }
    // Ends once two of them have started.
    gpu.func @meet(%count: !Cell) kernel {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %before = memref.atomic_rmw addi %one, %count[] : (i32, !Cell) -> i32
      cf.br ^poll
    ^poll:
      %seen = memref.atomic_rmw ori %zero, %count[] : (i32, !Cell) -> i32
      %alone = arith.cmpi eq, %seen, %one : i32
      cf.cond_br %alone, ^poll, ^done
    ^done:
      gpu.return
    }
  }

  func.func @zero() -> !Cell {
    %zero = arith.constant 0 : i32
    %cell = gpu.alloc () : !Cell
    gpu.memset %cell, %zero : !Cell, i32
    return %cell : !Cell
  }

  func.func @show(%cell: !Cell, %after: !Token) {
    %host = memref.alloca() : !Cell
    %copied = gpu.memcpy async [%after] %host, %cell : !Cell, !Cell
    gpu.wait [%copied]
    %x = memref.load %host[] : !Cell
    vector.print %x : i32
    return
  }

  // On a new stream.
  func.func @append(%cell: !Cell, %digit: i32, %after: !Token) -> !Token {
    %c1 = arith.constant 1 : index
    %stream = gpu.wait async [%after]
    // COPY: error: race between streams: {{.*}}a copy reads{{.*}}no token
    // COPY-DAG: the launch of 'append' is at {{.*}}streams.mlir:[[# @LINE + 1]]:
    %done = gpu.launch_func async [%stream] @k::@append
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%cell : !Cell, %digit : i32)
    return %done : !Token
  }

  func.func @meet(%count: !Cell, %after: !Token) -> !Token {
    %c1 = arith.constant 1 : index
    %done = gpu.launch_func async [%after] @k::@meet
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%count : !Cell)
    return %done : !Token
  }

  // CHECK: 123456
  func.func @keeps_order_through_loops_and_calls() {
    %cell = call @zero() : () -> !Cell
    %start = gpu.wait async
    %end = affine.for %i = 1 to 7 iter_args(%token = %start) -> !Token {
      %digit = arith.index_cast %i : index to i32
      %next = func.call @append(%cell, %digit, %token) : (!Cell, i32, !Token) -> !Token
      affine.yield %next : !Token
    }
    call @show(%cell, %end) : (!Cell, !Token) -> ()
    return
  }

  // CHECK-NEXT: 12
  // CHECK-NEXT: 34
  func.func @joins_two_streams() {
    %c1 = arith.constant 1 : index
    %digits:4 = func.call @one_to_four() : () -> (i32, i32, i32, i32)
    %x = call @zero() : () -> !Cell
    %y = call @zero() : () -> !Cell
    %start = gpu.wait async
    %a = call @append(%x, %digits#0, %start) : (!Cell, i32, !Token) -> !Token
    %b = call @append(%y, %digits#2, %start) : (!Cell, i32, !Token) -> !Token
    %c = gpu.launch_func async [%b, %a] @k::@append
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : !Cell, %digits#1 : i32)
    %d = gpu.launch_func async [%c] @k::@append
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%y : !Cell, %digits#3 : i32)
    call @show(%x, %d) : (!Cell, !Token) -> ()
    call @show(%y, %d) : (!Cell, !Token) -> ()
    return
  }

  func.func @one_to_four() -> (i32, i32, i32, i32) {
    %1 = arith.constant 1 : i32
    %2 = arith.constant 2 : i32
    %3 = arith.constant 3 : i32
    %4 = arith.constant 4 : i32
    return %1, %2, %3, %4 : i32, i32, i32, i32
  }

  // CHECK-NEXT: 2
  func.func @overlaps_through_loops_and_calls() {
    %count = call @zero() : () -> !Cell
    %left = gpu.wait async
    %right = gpu.wait async
    %ends:2 = affine.for %i = 0 to 2 iter_args(%this = %left, %other = %right) -> (!Token, !Token) {
      %next = func.call @meet(%count, %this) : (!Cell, !Token) -> !Token
      affine.yield %other, %next : !Token, !Token
    }
    %both = gpu.wait async [%ends#0, %ends#1]
    call @show(%count, %both) : (!Cell, !Token) -> ()
    return
  }

  // A fork waits for its token, and not for what follows on that stream.
  // CHECK-NEXT: 2
  func.func @forks_from_an_earlier_token() {
    %count = call @zero() : () -> !Cell
    %start = gpu.wait async
    %a = call @meet(%count, %start) : (!Cell, !Token) -> !Token
    %fork = gpu.wait async [%start]
    %b = call @meet(%count, %fork) : (!Cell, !Token) -> !Token
    gpu.wait [%a]
    call @show(%count, %b) : (!Cell, !Token) -> ()
    return
  }

  llvm.func @mgpuEventCreate() -> !llvm.ptr
  llvm.func @mgpuEventRecord(!llvm.ptr, !llvm.ptr)
  llvm.func @mgpuEventElapsedTime(!llvm.ptr, !llvm.ptr) -> f32

  // CHECK-NEXT: 1
  func.func @times_a_kernel() {
    %c1 = arith.constant 1 : index
    %cell = call @zero() : () -> !Cell
    %default = llvm.mlir.zero : !llvm.ptr
    %start = llvm.call @mgpuEventCreate() : () -> !llvm.ptr
    %end = llvm.call @mgpuEventCreate() : () -> !llvm.ptr
    llvm.call @mgpuEventRecord(%start, %default) : (!llvm.ptr, !llvm.ptr) -> ()
    %t = gpu.launch_func async @k::@wave_size
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%cell : !Cell)
    llvm.call @mgpuEventRecord(%end, %default) : (!llvm.ptr, !llvm.ptr) -> ()
    %time = llvm.call @mgpuEventElapsedTime(%start, %end) : (!llvm.ptr, !llvm.ptr) -> f32
    %none = arith.constant 0.0 : f32
    %passed = arith.cmpf ogt, %time, %none : f32
    vector.print %passed : i1
    return
  }

  func.func @main() {
    call @keeps_order_through_loops_and_calls() : () -> ()
    call @joins_two_streams() : () -> ()
    call @overlaps_through_loops_and_calls() : () -> ()
    call @forks_from_an_earlier_token() : () -> ()
    call @times_a_kernel() : () -> ()
    return
  }

  // One chain of tokens passes from a wave64 chip to a wave32 chip and back.
  // TWO:      64
  // TWO-NEXT: 327
  // ONE: error: cannot select device 1: there is 1
  func.func @two_devices() {
    %c1 = arith.constant 1 : index
    %first = arith.constant 0 : i32
    %second = arith.constant 1 : i32
    %seven = arith.constant 7 : i32
    %x = call @zero() : () -> !Cell
    %start = gpu.wait async
    %a = gpu.launch_func async [%start] @k::@wave_size
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : !Cell)
    call @show(%x, %a) : (!Cell, !Token) -> ()
    gpu.set_default_device %second
    %y, %b = gpu.alloc async [%a] () : !Cell
    %c = gpu.launch_func async [%b] @k::@wave_size
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%y : !Cell)
    gpu.set_default_device %first
    %d = gpu.memcpy async [%c] %x, %y : !Cell, !Cell
    %e = call @append(%x, %seven, %d) : (!Cell, i32, !Token) -> !Token
    call @show(%x, %e) : (!Cell, !Token) -> ()
    return
  }

  func.func @copies_too_early() {
    %one = arith.constant 1 : i32
    %cell = call @zero() : () -> !Cell
    %host = memref.alloca() : !Cell
    %start = gpu.wait async
    %ran = call @append(%cell, %one, %start) : (!Cell, i32, !Token) -> !Token
    // COPY-DAG: the copy is at {{.*}}streams.mlir:[[# @LINE + 1]]:
    %copied = gpu.memcpy async [%start] %host, %cell : !Cell, !Cell
    gpu.wait [%ran, %copied]
    return
  }

  func.func @frees_too_early() {
    %one = arith.constant 1 : i32
    %cell = call @zero() : () -> !Cell
    %start = gpu.wait async
    %ran = call @append(%cell, %one, %start) : (!Cell, i32, !Token) -> !Token
    // FREE: error: race between streams: a free releases 4 bytes {{.*}} kernel 'append'
    // FREE-NEXT: the free is at {{.*}}streams.mlir:[[# @LINE + 1]]:
    gpu.dealloc %cell : !Cell
    gpu.wait [%ran]
    return
  }

  // The host waits only for the copy behind the kernel.
  // DEADLOCK: error: kernel 'meet': deadlock
  func.func @waits_for_nothing() {
    %count = call @zero() : () -> !Cell
    %start = gpu.wait async
    %a = call @meet(%count, %start) : (!Cell, !Token) -> !Token
    call @show(%count, %a) : (!Cell, !Token) -> ()
    return
  }
}
