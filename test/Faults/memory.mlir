// Accesses to memory that the kernel, or the host, may not use.

!Row = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @put(%row: !Row, %i: index) attributes {no_inline} {
      %one = arith.constant 1 : i32
      // PAST: error: kernel 'fill': a 4-byte write at offset 400 reaches 4 bytes past a 400-byte buffer in device memory
      // PAST-NEXT: in workgroup (1, 0, 0), thread (36, 0, 0)
      // PAST-NEXT: instruction: {{global|flat}}_store_
      // PAST-NEXT: at {{.*}}memory.mlir:[[# @LINE + 1]]:
      memref.store %one, %row[%i] : !Row
      return
    }

    gpu.func @fill(%row: !Row, %first: index) kernel {
      %thread = gpu.global_id x
      %i = arith.addi %thread, %first : index
      // PAST-NEXT: called from {{.*}}memory.mlir:[[# @LINE + 1]]:
      func.call @put(%row, %i) : (!Row, index) -> ()
      gpu.return
    }

    gpu.func @count(%row: !Row, %i: index) kernel {
      %one = arith.constant 1 : i32
      // ATOMIC: error: kernel 'count': {{.*}} 4 bytes past a 400-byte buffer
      // ATOMIC: memory.mlir:[[# @LINE + 1]]:
      %old = memref.atomic_rmw addi %one, %row[%i] : (i32, !Row) -> i32
      gpu.return
    }

    gpu.func @shift(%row: !Row) kernel {
      %c1 = arith.constant 1 : index
      %i = gpu.thread_id x
      %next = arith.addi %i, %c1 : index
      // READ: error: kernel 'shift': a 4-byte read at offset 400 reaches 4 bytes past a 400-byte buffer of registered host memory
      // READ-NEXT: thread (99, 0, 0)
      // READ: memory.mlir:[[# @LINE + 1]]:
      %value = memref.load %row[%next] : !Row
      memref.store %value, %row[%i] : !Row
      gpu.return
    }
  }

  func.func @fill128(%row: !Row, %first: index) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c64 = arith.constant 64 : index
    gpu.launch_func @kernels::@fill blocks in (%c2, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%row : !Row, %first : index)
    return
  }

  // RUN: %{fails} overrun --chip=gfx942 | FileCheck %s --check-prefix=PAST
  // RUN: %{fails} overrun --chip=gfx1100 | FileCheck %s --check-prefix=PAST
  // RUN: %{fails} overrun --chip=gfx1201 -O0 | FileCheck %s --check-prefix=PAST
  func.func @overrun() {
    %c0 = arith.constant 0 : index
    %c100 = arith.constant 100 : index
    %row = gpu.alloc (%c100) : !Row
    call @fill128(%row, %c0) : (!Row, index) -> ()
    return
  }

  // RUN: %{fails} underrun | FileCheck %s --check-prefix=BEFORE
  // BEFORE: a 4-byte write starts 12 bytes before a 512-byte buffer in host memory
  func.func @underrun() {
    %first = arith.constant -3 : index
    %c128 = arith.constant 128 : index
    %row = gpu.alloc host_shared (%c128) : !Row
    call @fill128(%row, %first) : (!Row, index) -> ()
    return
  }

  // RUN: %{fails} freed | FileCheck %s --check-prefix=FREED
  // FREED: a 512-byte buffer in device memory that was already freed
  func.func @freed() {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %row = gpu.alloc (%c128) : !Row
    gpu.dealloc %row : !Row
    %same_size = gpu.alloc (%c128) : !Row
    call @fill128(%same_size, %c0) : (!Row, index) -> ()
    call @fill128(%row, %c0) : (!Row, index) -> ()
    return
  }

  // RUN: %{fails} never_registered | FileCheck %s --check-prefix=NEVER
  // NEVER: error: {{.*}}'fill'{{.*}}host memory that was never registered
  func.func @never_registered() {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %row = memref.alloc (%c128) : !Row
    call @fill128(%row, %c0) : (!Row, index) -> ()
    return
  }

  // RUN: %{fails} unregistered | FileCheck %s --check-prefix=UNREGISTERED
  // UNREGISTERED: host memory that is no longer registered
  func.func @unregistered() {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %row = memref.alloc (%c128) : !Row
    %unranked = memref.cast %row : !Row to memref<*xi32>
    gpu.host_register %unranked : memref<*xi32>
    call @fill128(%row, %c0) : (!Row, index) -> ()
    gpu.host_unregister %unranked : memref<*xi32>
    call @fill128(%row, %c0) : (!Row, index) -> ()
    return
  }

  // Seen only when malloc gives the pages back, as it does for large buffers.
  // RUN: %if !sanitizers %{ %{fails} freed_while_registered | FileCheck %s --check-prefix=STALE %}
  // STALE: error: the GPU used {{.*}} that the host had freed without unregistering it
  func.func @freed_while_registered() {
    %c0 = arith.constant 0 : index
    %size = arith.constant 10000000 : index
    %row = memref.alloc (%size) : !Row
    %unranked = memref.cast %row : !Row to memref<*xi32>
    gpu.host_register %unranked : memref<*xi32>
    memref.dealloc %row : !Row
    call @fill128(%row, %c0) : (!Row, index) -> ()
    return
  }

  // RUN: %{fails} far_away | FileCheck %s --check-prefix=FAR
  // FAR: error: kernel 'fill': a 4-byte write at 0x{{[0-9a-f]+}} is far outside every buffer
  func.func @far_away() {
    %first = arith.constant 100000000 : index
    %c128 = arith.constant 128 : index
    %row = gpu.alloc (%c128) : !Row
    call @fill128(%row, %first) : (!Row, index) -> ()
    return
  }

  // RUN: %{fails} read_past_registered | FileCheck %s --check-prefix=READ
  func.func @read_past_registered() {
    %c1 = arith.constant 1 : index
    %c100 = arith.constant 100 : index
    %row = memref.alloc (%c100) : !Row
    %unranked = memref.cast %row : !Row to memref<*xi32>
    gpu.host_register %unranked : memref<*xi32>
    gpu.launch_func @kernels::@shift blocks in (%c1, %c1, %c1) threads in (%c100, %c1, %c1)
        args(%row : !Row)
    return
  }

  // RUN: %{fails} atomic --chip=gfx1030 | FileCheck %s --check-prefix=ATOMIC
  func.func @atomic() {
    %c1 = arith.constant 1 : index
    %c100 = arith.constant 100 : index
    %row = gpu.alloc (%c100) : !Row
    gpu.launch_func @kernels::@count blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%row : !Row, %c100 : index)
    return
  }

  // RUN: %{fails} host_reads_device | FileCheck %s --check-prefix=HOST
  // HOST: before
  // HOST: error: an access by the host at offset 4 is in a 400-byte buffer in device memory
  func.func @host_reads_device() {
    %c1 = arith.constant 1 : index
    %c100 = arith.constant 100 : index
    %row = gpu.alloc (%c100) : !Row
    vector.print str "before\n"
    %value = memref.load %row[%c1] : !Row
    vector.print %value : i32
    return
  }

  // RUN: %{fails} copy_too_long | FileCheck %s --check-prefix=COPY
  // COPY: error: {{.*}}past {{.*}}a 400-byte buffer
  func.func @copy_too_long() {
    %c100 = arith.constant 100 : index
    %c128 = arith.constant 128 : index
    %row = gpu.alloc (%c100) : !Row
    %longer = memref.alloc (%c128) : !Row
    gpu.memcpy %row, %longer : !Row, !Row
    return
  }
}
