// What looks like undefined behaviour, but is not; and what is left out or not verified.
// RUN: %{cases}

!ints = memref<?xi32>
!floats = memref<?xf32>
!tile = memref<64xi32, #gpu.address_space<workgroup>>

// CASE --block=2 --arg=2xi32=3,40
// Poison that a select drops.
// SUMMARY: 1 launch: 2 values compared
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %width = arith.constant 32 : i32
    %s = arith.shli %v, %v : i32
    %fits = arith.cmpi ult, %v, %width : i32
    %r = arith.select %fits, %s, %width : i32
    memref.store %r, %x[%t] : !ints
    gpu.return
  }
}

// CASE --block=1 --arg=1xi32=7
// A word with one byte written is copied, and the rest masked away.
// SUMMARY: 1 launch: 1 value compared
gpu.module @kernels {
  gpu.func @k(%x: !ints) workgroup(%tile: !tile) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %bytes = memref.alloca() : memref<8xi8, #gpu.address_space<workgroup>>
    %words = memref.view %bytes[%t][] : memref<8xi8, #gpu.address_space<workgroup>> to memref<2xi32, #gpu.address_space<workgroup>>
    %one = arith.constant 1 : index
    %low = arith.trunci %v : i32 to i8
    memref.store %low, %bytes[%one] : memref<8xi8, #gpu.address_space<workgroup>>
    %word = memref.load %words[%t] : memref<2xi32, #gpu.address_space<workgroup>>
    memref.store %word, %tile[%t] : !tile
    %again = memref.load %tile[%t] : !tile
    %eight = arith.constant 8 : i32
    %mask = arith.constant 255 : i32
    %moved = arith.shrui %again, %eight : i32
    %r = arith.andi %moved, %mask : i32
    memref.store %r, %x[%t] : !ints
    gpu.return
  }
}

// CASE --grid=3 --block=64 --arg=1xi32=0
// All threads store the same flag.
// SUMMARY: 1 launch: 1 value compared
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    memref.store %one, %x[%c0] : !ints
    gpu.return
  }
}

// CASE --block=4 --arg=4xi32=1,2,3,4
// Threads part in each turn of a loop of blocks, and meet at its barrier.
// SUMMARY: 1 launch: 1 value compared
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    cf.br ^head(%c0 : index)
  ^after:
    gpu.return
  ^head(%i: index):
    gpu.barrier
    %next = arith.addi %i, %c1 : index
    %more = arith.cmpi ult, %i, %c4 : index
    cf.cond_br %more, ^body, ^after
  ^body:
    %mine = arith.cmpi eq, %i, %t : index
    cf.cond_br %mine, ^work, ^head(%next : index)
  ^work:
    %own = memref.load %x[%t] : !ints
    %sum = memref.load %x[%c0] : !ints
    %both = arith.addi %sum, %own : i32
    memref.store %both, %x[%c0] : !ints
    cf.br ^head(%next : index)
  }
}

// CASE --grid=8 --block=32 --arg=1xi32=0 --arg=256xi32=0
// The count is the same in any order, but the tickets are not.
// SUMMARY: 1 launch: 1 value compared, 256 left out
gpu.module @kernels {
  gpu.func @k(%count: !ints, %x: !ints) kernel {
    %c0 = arith.constant 0 : index
    %t = gpu.global_id x
    %one = arith.constant 1 : i32
    %ticket = memref.atomic_rmw addi %one, %count[%c0] : (i32, !ints) -> i32
    memref.store %ticket, %x[%t] : !ints
    gpu.return
  }
}

// CASE --grid=4 --arg=1xi32=0 --arg=4xi32=0 --arg=4xi32=0
// The block that finishes last reads what all have stored.
// SUMMARY: 1 launch: 5 values compared, 1 left out
gpu.module @kernels {
  gpu.func @k(%count: !ints, %parts: !ints, %x: !ints) kernel {
    %c0 = arith.constant 0 : index
    %b = gpu.block_id x
    %part = arith.index_cast %b : index to i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    memref.store %part, %parts[%b] : !ints
    %ticket = memref.atomic_rmw addi %one, %count[%c0] : (i32, !ints) -> i32
    %last = arith.cmpi eq, %ticket, %three : i32
    scf.if %last {
      %all = vector.load %parts[%c0] : !ints, vector<4xi32>
      %sum = vector.reduction <add>, %all : vector<4xi32> into i32
      memref.store %sum, %x[%b] : !ints
    }
    gpu.return
  }
}

// CASE --grid=4 --block=64 --arg=1xf32
// Float atomics round in any order.
// SUMMARY: 1 launch: 1 value compared, 1 of them within a bound
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %c0 = arith.constant 0 : index
    %tenth = arith.constant 0.1 : f32
    %old = memref.atomic_rmw addf %tenth, %x[%c0] : (f32, !floats) -> f32
    gpu.return
  }
}

// CASE --block=2 --arg=2xf32=0,0.5 --arg=2xi32=0
// A comparison that the error of a math function may tip.
// SUMMARY: 1 launch: 1 value compared, 1 left out
gpu.module @kernels {
  gpu.func @k(%x: !floats, %y: !ints) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %e = math.exp %v : f32
    %one = arith.constant 1.0 : f32
    %above = arith.cmpf ogt, %e, %one : f32
    %r = arith.extui %above : i1 to i32
    memref.store %r, %y[%t] : !ints
    gpu.return
  }
}

// CASE --block=8 --arg=4xi32=1,2,3,4 --arg=8xi32=9
// A buffer resource gives zero past its end.
// SUMMARY: 1 launch: 8 values compared
gpu.module @kernels {
  gpu.func @k(%x: memref<4xi32>, %y: !ints) kernel {
    %t = gpu.thread_id x
    %buffer = amdgpu.fat_raw_buffer_cast %x : memref<4xi32> to memref<4xi32, #amdgpu.address_space<fat_raw_buffer>>
    %v = memref.load %buffer[%t] : memref<4xi32, #amdgpu.address_space<fat_raw_buffer>>
    memref.store %v, %y[%t] : !ints
    gpu.return
  }
}

// CASE --block=1 --arg=1xi32=0
// Each turn reads the buffer of the one before.
// SUMMARY: 0 launches: 0 values compared; 1 launch not verified
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %first = memref.alloca() : memref<i32>
    memref.store %one, %first[] : memref<i32>
    cf.br ^loop(%first : memref<i32>)
  ^loop(%previous: memref<i32>):
    %fresh = memref.alloca() : memref<i32> // warning: not verified: .*may outlive its turn
    %v = memref.load %previous[] : memref<i32>
    %next = arith.addi %v, %one : i32
    memref.store %next, %fresh[] : memref<i32>
    memref.store %v, %x[%t] : !ints
    %more = arith.cmpi ult, %v, %three : i32
    cf.cond_br %more, ^loop(%fresh : memref<i32>), ^end
  ^end:
    gpu.return
  }
}

// CASE --block=1 --arg=1xi32=0
// Inline assembly runs as usual.
// SUMMARY: 0 launches: 0 values compared; 1 launch not verified
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %v = llvm.inline_asm "v_mov_b32 $0, 7", "=v" : () -> i32 // warning: kernel 'k' is not verified: .*llvm.inline_asm
    memref.store %v, %x[%t] : !ints
    gpu.return
  }
}

// CASE --block=128 --arg=1xi32=0
// One wave waits for another.
// SUMMARY: 0 launches: 0 values compared; 1 launch not verified
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %c64 = arith.constant 64 : index
    %waits = arith.cmpi eq, %t, %c0 : index
    scf.if %waits {
      scf.while : () -> () { // warning: not verified: this loop seems to wait for another thread
        %flag = memref.atomic_rmw ori %zero, %x[%c0] : (i32, !ints) -> i32
        %unset = arith.cmpi eq, %flag, %zero : i32
        scf.condition(%unset)
      } do {
        scf.yield
      }
    }
    %signals = arith.cmpi eq, %t, %c64 : index
    scf.if %signals {
      %old = memref.atomic_rmw ori %one, %x[%c0] : (i32, !ints) -> i32
    }
    gpu.return
  }
}

// CASE --block=1 --arg=1xi32=0
// Even a lone thread's atomic may follow one of another launch.
// SUMMARY: 1 launch: 0 values compared, 1 left out
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %t = gpu.thread_id x
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %x[%t] : (i32, !ints) -> i32
    memref.store %old, %x[%t] : !ints
    gpu.return
  }
}
