// RUN: hsaco-opt %s --split-input-file --verify-diagnostics \
// RUN:   --gpu-to-hsaco="chip=gfx942 test-mode=true" -o /dev/null

module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @any() kernel { gpu.return }
    gpu.func @fixed() kernel
        attributes {known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
    gpu.func @dynamic(%x: i8, %i: index) kernel {
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      memref.store %x, %bytes[%i] : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.return
    }
    gpu.func @limited() kernel attributes {rocdl.flat_work_group_size = "1,32"} { gpu.return }
  }
  func.func @host(%n: index, %x: i8) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %many = arith.constant 100000000 : index
    %bytes = arith.constant 70000 : i32
    // expected-error @+1 {{the launch of 'any' has a block size of 64x64x1 = 4096 threads; a block has 1 to 1024}}
    gpu.launch_func @k::@any blocks in (%c1, %c1, %c1) threads in (%c64, %c64, %n)
    // expected-error @+1 {{has a block size of 0x1x1 = 0 threads}}
    gpu.launch_func @k::@any blocks in (%c1, %c1, %c1) threads in (%c0, %c1, %c1)
    // expected-error @+1 {{has a grid of 100000000 blocks of 64 threads in x}}
    gpu.launch_func @k::@any blocks in (%many, %c1, %c1) threads in (%c64, %c1, %c1)
    // expected-error @+1 {{has a cluster size}}
    gpu.launch_func @k::@any clusters in (%c1, %c1, %c1) blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    // expected-error @+1 {{needs 70000 bytes of dynamic and 0 of static workgroup memory (LDS), over the limit of 65536 on gfx942}}
    gpu.launch_func @k::@any blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) dynamic_shared_memory_size %bytes
    // expected-error @+1 {{of 1x64x1 threads, but the kernel's known_block_size is 64x1x1}}
    gpu.launch_func @k::@fixed blocks in (%c1, %c1, %c1) threads in (%c1, %c64, %c1)
    // expected-error @+1 {{of 64x1x1 blocks, but the kernel's known_grid_size is 1x1x1}}
    gpu.launch_func @k::@fixed blocks in (%c64, %c1, %c1) threads in (%n, %c1, %c1)
    // expected-error @+1 {{has a block size of 64 threads, over the kernel's limit of 32}}
    gpu.launch_func @k::@limited blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
    // expected-error @+1 {{has no dynamic_shared_memory_size, but the kernel uses}}
    gpu.launch_func @k::@dynamic blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : i8, %n : index)
    return
  }
}

// -----

// MLIR's verifier does not compare a launch with a kernel that is already lowered.
module attributes {gpu.container_module} {
  gpu.module @k {
    llvm.func @bare(%a: !llvm.ptr) attributes {gpu.kernel} { llvm.return }
    llvm.func @narrow(%n: i32) attributes {gpu.kernel} { llvm.return }
    llvm.func @values(%a: i64, %b: i64, %c: i64) attributes {gpu.kernel} { llvm.return }
  }
  func.func @host(%n: index, %a: memref<f32>, %x: f32, %pair: vector<2xf16>) {
    // expected-error @+1 {{passes 3 arguments, but the kernel takes 1; it was lowered with bare pointers}}
    gpu.launch_func @k::@bare blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : memref<f32>)
    // expected-error @+1 {{passes 0 arguments, but the kernel takes 1}}
    gpu.launch_func @k::@bare blocks in (%n, %n, %n) threads in (%n, %n, %n)
    // expected-error @+1 {{passes a size of 4 bytes for argument 0 of type 'f32', but the kernel takes 8}}
    gpu.launch_func @k::@bare blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    // expected-error @+1 {{but the kernel takes 4; was it lowered with another index-bitwidth?}}
    gpu.launch_func @k::@narrow blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    // expected-error @+1 {{passes a pointer for argument 0 of type 'memref<f32>', but the kernel takes a plain value}}
    gpu.launch_func @k::@values blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : memref<f32>)
    gpu.launch_func @k::@narrow blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%pair : vector<2xf16>)
    return
  }
}

// -----

func.func @inline() {
  %c1 = arith.constant 1 : index
  %c2048 = arith.constant 2048 : index
  // expected-error @+1 {{block size of 2048x1x1 = 2048 threads}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2048, %sy = %c1, %sz = %c1) {
    // expected-error @+1 {{'memref.alloc' needs a heap}}
    %heap = memref.alloc() : memref<f32>
    gpu.terminator
  }
  return
}

// -----

memref.global @shared : memref<i32> = dense<0>
memref.global @own : memref<i32> = dense<0>
func.func @globals(%n: index, %x: i32) -> i32 {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    // expected-warning @+1 {{this kernel gets its own copy of global 'shared'}}
    %shared = memref.get_global @shared : memref<i32>
    %own = memref.get_global @own : memref<i32>
    memref.store %x, %shared[] : memref<i32>
    memref.store %x, %own[] : memref<i32>
    gpu.terminator
  }
  %shared = memref.get_global @shared : memref<i32>
  %y = memref.load %shared[] : memref<i32>
  return %y : i32
}
