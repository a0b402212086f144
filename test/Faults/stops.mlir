// Kernels that trap, or that would never end.

!Flag = memref<i32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @report(%limit: index) kernel {
      %i = gpu.thread_id x
      gpu.printf "thread %ld was here\n", %i : index
      gpu.barrier
      %fits = arith.cmpi ult, %i, %limit : index
      // TRAP-COUNT-128: was here
      // TRAP: too many threads
      // TRAP: error: kernel 'report'
      // TRAP-NEXT: thread (127, 0, 0)
      // TRAP: stops.mlir:[[# @LINE + 1]]:
      cf.assert %fits, "too many threads"
      gpu.return
    }

    // The thread that wins the lock waits for the rest of its wave to leave the loop.
    gpu.func @lock(%flag: !Flag) kernel {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      // TIMEOUT: error: kernel 'lock': timeout: it has not finished after 0.2 s
      // TIMEOUT: stops.mlir:{{[0-9]+}}:
      // DEADLOCK: error: kernel 'lock': deadlock: every running workgroup waits in a loop
      // DEADLOCK: stops.mlir:{{[0-9]+}}:
      scf.while : () -> () {
        %old = memref.atomic_rmw assign %one, %flag[] : (i32, !Flag) -> i32
        %taken = arith.cmpi ne, %old, %zero : i32
        scf.condition(%taken)
      } do {
        scf.yield
      }
      %held = memref.atomic_rmw assign %zero, %flag[] : (i32, !Flag) -> i32
      gpu.return
    }

    func.func @descend(%depth: i32, %flag: !Flag) -> i32 {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %done = arith.cmpi eq, %depth, %zero : i32
      %result = scf.if %done -> i32 {
        scf.yield %one : i32
      } else {
        %less = arith.subi %depth, %one : i32
        %below = func.call @descend(%less, %flag) : (i32, !Flag) -> i32
        %old = memref.atomic_rmw addi %below, %flag[] : (i32, !Flag) -> i32
        scf.yield %old : i32
      }
      return %result : i32
    }

    gpu.func @recurse(%depth: i32, %flag: !Flag) kernel {
      // STACK: error: kernel 'recurse': {{.*}}stack
      // STACK: called from {{.*}}stops.mlir:[[# @LINE + 1]]:
      %result = func.call @descend(%depth, %flag) : (i32, !Flag) -> i32
      gpu.return
    }
  }

  // RUN: %{fails} trap --chip=gfx942 | FileCheck %s --check-prefix=TRAP
  // RUN: %{fails} trap --chip=gfx1100 | FileCheck %s --check-prefix=TRAP
  func.func @trap() {
    %c1 = arith.constant 1 : index
    %c127 = arith.constant 127 : index
    %c128 = arith.constant 128 : index
    gpu.launch_func @kernels::@report blocks in (%c1, %c1, %c1) threads in (%c128, %c1, %c1)
        args(%c127 : index)
    return
  }

  // RUN: %{fails} spin --timeout=0.2 | FileCheck %s --check-prefix=TIMEOUT
  // RUN: %{fails} spin --chip=gfx1100 | FileCheck %s --check-prefix=DEADLOCK
  func.func @spin() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0 : i32
    %flag = gpu.alloc host_shared () : !Flag
    memref.store %zero, %flag[] : !Flag
    gpu.launch_func @kernels::@lock blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1)
        args(%flag : !Flag)
    return
  }

  // RUN: %{fails} stack | FileCheck %s --check-prefix=STACK
  // RUN: %{fails} stack --chip=gfx90a | FileCheck %s --check-prefix=STACK
  func.func @stack() {
    %c1 = arith.constant 1 : index
    %depth = arith.constant 1000000 : i32
    %flag = gpu.alloc () : !Flag
    gpu.launch_func @kernels::@recurse blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%depth : i32, %flag : !Flag)
    return
  }
}
