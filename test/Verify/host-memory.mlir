// What the host has written, and what reaches it.
// RUN: %{cases}

!ints = memref<?xi32>
!floats = memref<?xf32>
!tile = memref<64xi32, #gpu.address_space<workgroup>>

// CASE
// Shared memory that the host never filled.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc host_shared (%c4) : !ints
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints // note: the uninitialised value was read here
    %w = arith.addi %v, %v : i32
    memref.store %w, %x[%t] : !ints // error: never written
    gpu.terminator
  }
  return
}

// CASE
// One launch fills less than the next one reads.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  %host = memref.alloc(%c4) : !ints
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %v = arith.index_cast %t : index to i32
    memref.store %v, %x[%t] : !ints
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints
    %w = arith.addi %v, %v : i32
    memref.store %w, %x[%t] : !ints // error: never written, .* thread \(1, 0, 0\)
    gpu.terminator
  }
  gpu.memcpy %host, %x : !ints, !ints
  return
}

// CASE
// What comes of the padding stays on the device.
// SUMMARY: 2 launches: 2 values compared, 3 left out
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  %y = gpu.alloc (%c4) : !ints
  %host = memref.alloc(%c1) : !ints
  %first = memref.reinterpret_cast %y to offset: [0], sizes: [%c1], strides: [1] : !ints to !ints
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %v = arith.index_cast %t : index to i32
    memref.store %v, %x[%t] : !ints
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints
    %w = arith.addi %v, %v : i32
    memref.store %w, %y[%t] : !ints
    gpu.terminator
  }
  gpu.memcpy %host, %first : !ints, !ints
  return
}

// CASE
// A copy of what was never written stays so.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  %y = gpu.alloc (%c4) : !ints
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints
    memref.store %v, %y[%t] : !ints
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %y[%t] : !ints
    %q = arith.divui %v, %v : i32 // error: the divisor depends on memory that was never written
    gpu.terminator
  }
  return
}

// CASE
// Such a copy in the host's reach is only a warning.
// SUMMARY: 1 launch: 0 values compared, 4 left out
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  %y = gpu.alloc host_shared (%c4) : !ints
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints
    memref.store %v, %y[%t] : !ints // warning: never written
    gpu.terminator
  }
  return
}

// CASE
// A launch that is not verified may write anything.
// SUMMARY: 1 launch: 4 values compared; 1 launch not verified
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  %host = memref.alloc(%c4) : !ints
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = llvm.inline_asm "v_mov_b32 $0, 7", "=v" : () -> i32 // warning: this launch body is not verified
    memref.store %v, %x[%t] : !ints
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints
    %w = arith.addi %v, %v : i32
    memref.store %w, %x[%t] : !ints
    gpu.terminator
  }
  gpu.memcpy %host, %x : !ints, !ints
  return
}

// CASE
// A global lasts from one launch to the next.
// SUMMARY: 3 launches: 3 values compared
memref.global @count : memref<i32> = dense<5>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  scf.for %i = %c1 to %c4 step %c1 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%t, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %count = memref.get_global @count : memref<i32>
      %v = memref.load %count[] : memref<i32>
      %w = arith.addi %v, %v : i32
      memref.store %w, %count[] : memref<i32>
      memref.store %w, %x[%t] : !ints
      gpu.terminator
    }
  }
  return
}

// CASE
// Two arguments overlap.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc (%c4) : !ints
  %zero = arith.constant 0 : i32
  gpu.memset %x, %zero : !ints, i32
  %c3 = arith.constant 3 : index
  %rest = memref.subview %x[1] [3] [1] : !ints to memref<3xi32, strided<[1], offset: 1>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %v = memref.load %x[%t] : !ints // note: that read is here
    memref.store %v, %rest[%t] : memref<3xi32, strided<[1], offset: 1>> // error: data race
    gpu.terminator
  }
  return
}
