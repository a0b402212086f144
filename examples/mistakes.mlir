// Four kernels that run to their end on a GPU, each with a mistake that --verify finds.
!tile = memref<8xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  // Clears the first row, with a thread for each column.
  gpu.func @clear_row(%matrix: memref<2x4xi32>) kernel {
    %row = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %column = gpu.thread_id x
    memref.store %zero, %matrix[%row, %column] : memref<2x4xi32>
    gpu.return
  }

  // Adds each number to a total that nothing has cleared.
  gpu.func @accumulate(%values: memref<8xi32>) workgroup(%totals: !tile) kernel {
    %i = gpu.thread_id x
    %value = memref.load %values[%i] : memref<8xi32>
    %total = memref.load %totals[%i] : !tile
    %sum = arith.addi %total, %value : i32
    memref.store %sum, %values[%i] : memref<8xi32>
    gpu.return
  }

  // Has its barrier inside the guard.
  gpu.func @guarded(%count: index) kernel {
    %i = gpu.thread_id x
    %inside = arith.cmpi ult, %i, %count : index
    scf.if %inside {
      gpu.barrier
    }
    gpu.return
  }

  // Counts the threads without an atomic.
  gpu.func @count(%counter: memref<i32>) kernel {
    %one = arith.constant 1 : i32
    %old = memref.load %counter[] : memref<i32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %counter[] : memref<i32>
    gpu.return
  }
}
