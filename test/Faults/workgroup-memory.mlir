// What --check finds in workgroup memory, and that the mended kernel raises no alarm.

!Tile = memref<256xi32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @mirror(%out: memref<256xi32>, %last: index, %waits: i1) workgroup(%tile: !Tile) kernel {
      %i = gpu.thread_id x
      %value = arith.index_cast %i : index to i32
      // RACE: error: kernel 'mirror': {{.*}}race
      // RACE-DAG: workgroup-memory.mlir:[[# @LINE + 1]]:
      memref.store %value, %tile[%i] : !Tile
      scf.if %waits {
        gpu.barrier
      }
      %other = arith.subi %last, %i : index
      // RANGE: error: kernel 'mirror': {{.*}}1024{{.*}}workgroup memory
      // RANGE-NEXT: thread (0, 0, 0)
      // RANGE: workgroup-memory.mlir:[[# @LINE + 2]]:
      // RACE-DAG: workgroup-memory.mlir:[[# @LINE + 1]]:
      %mirrored = memref.load %tile[%other] : !Tile
      memref.store %mirrored, %out[%i] : memref<256xi32>
      gpu.return
    }
  }

  func.func @run(%last: index, %waits: i1) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %out = gpu.alloc host_shared () : memref<256xi32>
    gpu.launch_func @kernels::@mirror blocks in (%c1, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%out : memref<256xi32>, %last : index, %waits : i1)
    %second = memref.load %out[%c1] : memref<256xi32>
    vector.print %second : i32
    return
  }

  // RUN: %{passes} right --check --stats 2>&1 | FileCheck %s --check-prefix=RIGHT
  // RIGHT-DAG: {{^}}254
  // RIGHT-DAG: stats: kernel 'mirror'
  // RIGHT-DAG: workgroup memory: 1024 bytes read, 1024 written
  func.func @right() {
    %last = arith.constant 255 : index
    %true = arith.constant true
    call @run(%last, %true) : (index, i1) -> ()
    return
  }

  // RUN: %{fails} race --check --chip=gfx942 | FileCheck %s --check-prefix=RACE
  // RUN: %{fails} race --check --chip=gfx1201 | FileCheck %s --check-prefix=RACE
  func.func @race() {
    %last = arith.constant 255 : index
    %false = arith.constant false
    call @run(%last, %false) : (index, i1) -> ()
    return
  }

  // RUN: %{fails} range --check | FileCheck %s --check-prefix=RANGE
  func.func @range() {
    %last = arith.constant 256 : index
    %true = arith.constant true
    call @run(%last, %true) : (index, i1) -> ()
    return
  }
}
