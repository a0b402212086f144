// The device is given code that differs from the source, as if the compiler were wrong.
// RUN: %{cases}

!ints = memref<?xi32>
!floats = memref<?xf32>
!tile = memref<64xi32, #gpu.address_space<workgroup>>

// CASE --grid=2 --block=2 --arg=2x2xi32=1,2,-3,4
// An integer.
// DEVICE: shrsi => shrui
gpu.module @kernels {
  gpu.func @k(%x: memref<2x2xi32>) kernel { // note: well defined for this input, so the fault is the toolchain's; .* reproducer .*mlir
    %t = gpu.thread_id x
    %b = gpu.block_id x
    %v = memref.load %x[%b, %t] : memref<2x2xi32>
    %one = arith.constant 1 : i32
    %r = arith.shrsi %v, %one : i32
    memref.store %r, %x[%b, %t] : memref<2x2xi32> // error: the device left 2147483646 \(0x7ffffffe\) in element \[1, 0\] of argument 0, but this stores -2 \(0xfffffffe\), in block \(1, 0, 0\), thread \(0, 0, 0\)$
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=0
// The sign of a zero.
// DEVICE: arith.negf %v => arith.subf %v, %v
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %r = arith.negf %v : f32
    memref.store %r, %x[%t] : !floats // error: the device left 0 .* but this stores -0 
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=inf
// Not the payload of a NaN.
// SUMMARY: 1 launch: 1 value compared
// DEVICE: arith.subf %v, %v => arith.constant 0xFFC12345
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %r = arith.subf %v, %v : f32
    memref.store %r, %x[%t] : !floats
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=3
// The last bit of a square root.
// DEVICE: memref.store %r, => %bits = arith.bitcast %r : f32 to i32  %by = arith.constant 1 : i32  %moved = arith.addi %bits, %by : i32  %near = arith.bitcast %moved : i32 to f32  memref.store %near,
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %r = math.sqrt %v : f32
    memref.store %r, %x[%t] : !floats // error: wrong result
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=3
// Not the last bit of an exponential.
// SUMMARY: 1 launch: 1 value compared, 1 of them within a bound
// DEVICE: memref.store %r, => %bits = arith.bitcast %r : f32 to i32  %by = arith.constant 1 : i32  %moved = arith.addi %bits, %by : i32  %near = arith.bitcast %moved : i32 to f32  memref.store %near,
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %r = math.exp %v : f32
    memref.store %r, %x[%t] : !floats
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=3
// But its fifth.
// DEVICE: memref.store %r, => %bits = arith.bitcast %r : f32 to i32  %by = arith.constant 16 : i32  %moved = arith.addi %bits, %by : i32  %near = arith.bitcast %moved : i32 to f32  memref.store %near,
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %r = math.exp %v : f32
    memref.store %r, %x[%t] : !floats // error: but this stores 20.08553. .* to within
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=0.1
// Not the last bit of a reduction.
// SUMMARY: 1 launch: 1 value compared, 1 of them within a bound
// DEVICE: memref.store %r, => %bits = arith.bitcast %r : f32 to i32  %by = arith.constant 1 : i32  %moved = arith.addi %bits, %by : i32  %near = arith.bitcast %moved : i32 to f32  memref.store %near,
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %all = vector.broadcast %v : f32 to vector<8xf32>
    %r = vector.reduction <add>, %all : vector<8xf32> into f32
    memref.store %r, %x[%t] : !floats
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=3
// Unless no order of adding rounds.
// DEVICE: memref.store %r, => %bits = arith.bitcast %r : f32 to i32  %by = arith.constant 1 : i32  %moved = arith.addi %bits, %by : i32  %near = arith.bitcast %moved : i32 to f32  memref.store %near,
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %all = vector.broadcast %v : f32 to vector<8xf32>
    %r = vector.reduction <add>, %all : vector<8xf32> into f32
    memref.store %r, %x[%t] : !floats // error: but this stores 24 
    gpu.return
  }
}

// CASE --block=1 --arg=1xf32=0.1
// Not the last bit under fast-math.
// SUMMARY: 1 launch: 1 value compared, 1 of them within a bound
// DEVICE: memref.store %r, => %bits = arith.bitcast %r : f32 to i32  %by = arith.constant 1 : i32  %moved = arith.addi %bits, %by : i32  %near = arith.bitcast %moved : i32 to f32  memref.store %near,
gpu.module @kernels {
  gpu.func @k(%x: !floats) kernel {
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !floats
    %r = arith.mulf %v, %v fastmath<fast> : f32
    memref.store %r, %x[%t] : !floats
    gpu.return
  }
}

// CASE --block=4 --arg=4xi32=1,1,0,1
// A store that the source does not make.
// DEVICE: arith.trunci %v : i32 to i1 => arith.constant true
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel { // error: the device changed element \[2\] of argument 0, where this kernel stores nothing
    %t = gpu.thread_id x
    %v = memref.load %x[%t] : !ints
    %on = arith.trunci %v : i32 to i1
    %seven = arith.constant 7 : i32
    scf.if %on {
      memref.store %seven, %x[%t] : !ints
    }
    gpu.return
  }
}

// CASE --grid=4 --block=64 --arg=1xi32=0
// The total of atomics.
// DEVICE: addi => maxs
gpu.module @kernels {
  gpu.func @k(%x: !ints) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %x[%c0] : (i32, !ints) -> i32 // error: the device left 1 .* but this stores 256
    gpu.return
  }
}
