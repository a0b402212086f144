// Each kind of undefined behaviour, at its line.
// RUN: %{cases}

!ints = memref<?xi32>
!floats = memref<?xf32>
!tile = memref<64xi32, #gpu.address_space<workgroup>>

// CASE --block=5 --arg=8xi32=0
// An index past its row, inside the allocation.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel { // note: the mistake is in kernel 'k'
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %rows = memref.reinterpret_cast %x to offset: [0], sizes: [2, 4], strides: [4, 1] : !ints to memref<2x4xi32>
    %v = memref.load %rows[%c0, %t] : memref<2x4xi32> // error: read at \[0, 4\] is outside its memref of size 2x4, in block \(0, 0, 0\), thread \(4, 0, 0\)
    gpu.return
  }
}

// CASE --block=8 --arg=4xi32=0
// A view that claims more than there is.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %more = memref.reinterpret_cast %x to offset: [0], sizes: [8], strides: [1] : !ints to memref<8xi32>
    %v = memref.load %more[%t] : memref<8xi32> // error: outside the memory under its memref: it is at byte offset 16 of 16
    gpu.return
  }
}

// CASE --block=4 --arg=4xi32=0,1,4,2
// A private array.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %own = memref.alloca() : memref<4xi32, #gpu.address_space<private>>
    %i = arith.index_cast %v : i32 to index
    memref.store %v, %own[%i] : memref<4xi32, #gpu.address_space<private>> // error: write at \[4\] is outside .* thread \(2, 0, 0\)
    gpu.return
  }
}

// CASE --block=2 --arg=2xi32=5,-2147483648
// The one signed quotient that does not fit.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %minus = arith.constant -1 : i32
    %q = arith.divsi %v, %minus : i32 // error: the division overflows: 'arith.divsi' of -2147483648 by -1
    gpu.return
  }
}

// CASE --grid=3 --arg=3xi32=1,1,0
// A remainder of zero, in the last block.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.block_id x
    %v = memref.load %x[%t] : !ints
    %q = arith.remui %v, %v : i32 // error: division by zero: 'arith.remui' of 0 by 0, in block \(2, 0, 0\)
    gpu.return
  }
}

// CASE --block=2 --arg=2xi32=3,40
// Poison from a shift reaches an output.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %s = arith.shli %v, %v : i32 // note: this shift by 40 is not less than the width
    %sum = arith.addi %s, %v : i32
    memref.store %sum, %x[%t] : !ints // error: the output stored here depends on poison, .* thread \(1, 0, 0\)
    gpu.return
  }
}

// CASE --block=1 --arg=1xi32=2147483647
// Poison from an overflow reaches a branch.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %twice = arith.addi %v, %v overflow<nsw> : i32 // note: this overflowed
    %less = arith.cmpi slt, %twice, %v : i32
    scf.if %less { // error: this branch depends on poison
      memref.store %v, %x[%t] : !ints
    }
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=nan
// A NaN as an index.
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %n = arith.fptosi %v : f32 to i32 // note: does not fit the integer
    %i = arith.index_cast %n : i32 to index
    %w = memref.load %x[%i] : !floats // error: this address depends on poison
    gpu.return
  }
}

// CASE --block=2 --arg=2xi32=0
// Half of a tile is filled.
gpu.module @kernels {
  gpu.func @k(%x: !ints) workgroup(%tile: !tile) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %one = arith.constant 1 : index
    memref.store %v, %tile[%t] : !tile
    gpu.barrier
    %next = arith.addi %t, %one : index
    %w = memref.load %tile[%next] : !tile // note: read here, at byte offset 8
    memref.store %w, %x[%t] : !ints // error: depends on memory that was never written, .* thread \(1, 0, 0\)
    gpu.return
  }
}

// CASE --grid=2 --arg=2xi32=0
// Workgroup memory does not last from one block to the next.
gpu.module @kernels {
  gpu.func @k(%x: !ints) workgroup(%tile: !tile) kernel {
    %t = gpu.block_id x
    %c0 = arith.constant 0 : index
    %v = memref.load %x[%t] : !ints
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      memref.store %v, %tile[%c0] : !tile
    }
    %w = memref.load %tile[%c0] : !tile
    gpu.printf "%d\n", %w : i32 // error: this output depends on memory that was never written, in block \(1
    gpu.return
  }
}

// CASE --block=1 --arg=6xi32=0
// A vector load runs over its view, and all of it is used.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %c0 = arith.constant 0 : index
    %part = memref.subview %x[0] [3] [1] : !ints to memref<3xi32, strided<[1]>>
    %all = vector.load %part[%c0] : memref<3xi32, strided<[1]>>, vector<4xi32> // note: at index 3
    %sum = vector.reduction <add>, %all : vector<4xi32> into i32
    memref.store %sum, %x[%c0] : !ints // error: depends on an element outside its memref
    gpu.return
  }
}

// CASE --block=64 --arg=64xi32=0
// Threads return ahead of a barrier.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %n = arith.constant 60 : index
    %stays = arith.cmpi ult, %t, %n : index
    cf.cond_br %stays, ^wait, ^leave
  ^wait:
    gpu.barrier // error: only 60 of the block's 64 threads reach this barrier together; .* thread \(60, 0, 0\) does not
    gpu.return
  ^leave:
    gpu.return
  }
}

// CASE --block=4 --arg=4xi32=0
// Each thread meets the barrier another number of times.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %t step %c1 {
      gpu.barrier // error: only 3 of the block's 4 threads
    }
    gpu.return
  }
}

// CASE --block=4 --arg=4xi32=1,1,0,1
// A uniform reduction under a condition.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %on = arith.trunci %v : i32 to i1
    scf.if %on {
      %sum = gpu.subgroup_reduce add %v uniform : (i32) -> i32 // error: only 3 of the wave's 4 threads reach this uniform reduction
      memref.store %sum, %x[%t] : !ints
    }
    gpu.return
  }
}

// CASE --block=3 --arg=3xi32=0
// A shuffle from past the block's end.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %w, %valid = gpu.shuffle xor %v, %one, %width : i32 // note: the inactive lane 3 was read here
    memref.store %w, %x[%t] : !ints // error: depends on a value from an inactive lane
    gpu.return
  }
}

// CASE --grid=2 --arg=2xi32=1,2
// Two blocks store different values.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.block_id x
    %zero = arith.constant 0 : index
    %v = arith.index_cast %t : index to i32
    gpu.barrier
    memref.store %v, %x[%zero] : !ints // error: data race: this write of global memory // note: no barrier orders two blocks
    gpu.return
  }
}

// CASE --block=2 --arg=2xi32=0
// A barrier after the write, but none after the read.
gpu.module @kernels {
  gpu.func @k(%x: !ints) workgroup(%tile: !tile) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %one = arith.constant 1 : index
    %other = arith.xori %t, %one : index
    memref.store %v, %tile[%t] : !tile
    gpu.barrier
    %w = memref.load %tile[%other] : !tile // note: that read is here, .* thread \(1, 0, 0\)
    memref.store %w, %tile[%t] : !tile // error: this write of workgroup memory at byte offset 0 .* thread \(0, 0, 0\)
    gpu.return
  }
}

// CASE --block=2 --arg=2xi32=0
// A counter is cleared and added to with no barrier between.
gpu.module @kernels {
  gpu.func @k(%x: !ints) workgroup(%tile: !tile) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %c0 = arith.constant 0 : index
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      memref.store %v, %tile[%c0] : !tile // note: that write is here
    }
    %old = memref.atomic_rmw addi %v, %tile[%c0] : (i32, !tile) -> i32 // error: data race: this atomic
    gpu.return
  }
}

// CASE --block=2 --arg=2xi32=0
// This barrier does not order global memory.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %one = arith.constant 1 : index
    %other = arith.xori %t, %one : index
    %v = arith.index_cast %t : index to i32
    memref.store %v, %x[%t] : !ints // note: that write is here
    amdgpu.lds_barrier
    %w = memref.load %x[%other] : !ints // error: data race: this read of global memory
    gpu.return
  }
}

// CASE --block=2 --arg=8xi8
// A word and one of its bytes.
gpu.module @kernels {
  gpu.func @k(%x: memref<8xi8>) kernel {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %words = memref.view %x[%c0][] : memref<8xi8> to memref<2xi32>
    %v = arith.index_cast %t : index to i32
    memref.store %v, %words[%t] : memref<2xi32> // note: that write is here, .* thread \(0, 0, 0\)
    %byte = memref.load %x[%t] : memref<8xi8> // error: data race: this read of global memory at byte offset 1
    gpu.return
  }
}

// CASE --block=8 --arg=8xi32=0
// A promise that the launch breaks.
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x upper_bound 4 // error: this is 4, outside its upper_bound of 4
    gpu.return
  }
}
