// What --check finds in global memory, and that the mended kernel raises no alarm.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @count(%counter: memref<i32>, %isAtomic: i1) kernel {
      %one = arith.constant 1 : i32
      scf.if %isAtomic {
        %old = memref.atomic_rmw addi %one, %counter[] : (i32, memref<i32>) -> i32
      } else {
        // WAVES: error: kernel 'count': race on global memory: wave {{.*}} with no barrier in between
        // GROUPS: error: kernel 'count': race on global memory: {{.*}}, which workgroup ({{[01]}}, 0, 0)
        // CHECK-DAG: global-race.mlir:[[# @LINE + 1]]:
        %old = memref.load %counter[] : memref<i32>
        %new = arith.addi %old, %one : i32
        // CHECK-DAG: global-race.mlir:[[# @LINE + 1]]:
        memref.store %new, %counter[] : memref<i32>
      }
      gpu.return
    }
  }

  func.func @run(%blocks: index, %threads: index, %isAtomic: i1) {
    %c1 = arith.constant 1 : index
    %counter = gpu.alloc () : memref<i32>
    gpu.launch_func @kernels::@count blocks in (%blocks, %c1, %c1) threads in (%threads, %c1, %c1)
        args(%counter : memref<i32>, %isAtomic : i1)
    return
  }

  // RUN: %{fails} waves --check 2>&1 | FileCheck %s --check-prefixes=WAVES,CHECK
  func.func @waves() {
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %false = arith.constant false
    call @run(%c1, %c128, %false) : (index, index, i1) -> ()
    return
  }

  // RUN: %{fails} workgroups --check --chip=gfx1100 2>&1 | FileCheck %s --check-prefixes=GROUPS,CHECK
  func.func @workgroups() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %false = arith.constant false
    call @run(%c2, %c1, %false) : (index, index, i1) -> ()
    return
  }

  // RUN: %{passes} atomic --check
  func.func @atomic() {
    %c128 = arith.constant 128 : index
    %true = arith.constant true
    call @run(%c128, %c128, %true) : (index, index, i1) -> ()
    return
  }
}
