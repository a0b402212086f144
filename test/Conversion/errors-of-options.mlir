// Code that is wrong only with these options.
// RUN: hsaco-opt %s --split-input-file --verify-diagnostics -o /dev/null \
// RUN:   --gpu-to-hsaco="chip=gfx942 test-mode=true bare-pointers=true index-bitwidth=32"

gpu.module @arguments {
  // expected-error @+1 {{has type 'memref<?xf32>': bare-pointers needs a static shape}}
  gpu.func @dynamic(%a: memref<?xf32>) kernel { gpu.return }
  // expected-error @+1 {{an index-bitwidth of 32 cannot reach all its elements}}
  gpu.func @large(%a: memref<65536x65536xi8>) kernel { gpu.return }
  // expected-error @+1 {{its elements have 64 bits on the host}}
  gpu.func @indices(%a: memref<4xindex>) kernel { gpu.return }
}

// -----

gpu.module @arithmetic {
  gpu.func @kernel(%i: index, %vote: i1) kernel {
    // expected-error @+1 {{'rocdl.ballot' has 32 bits, but a wave on gfx942 has 64 lanes}}
    %votes = rocdl.ballot %vote : i32
    // expected-error @+1 {{the index 4294967296 does not fit, as index-bitwidth is 32}}
    %large = arith.constant 0x100000000 : index
    %c40 = arith.constant 40 : index
    // expected-error @+1 {{'arith.shli' shifts an index by 40 bits}}
    %shifted = arith.shli %i, %c40 : index
    gpu.return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    llvm.func @kernel(%a: !llvm.ptr, %b: !llvm.ptr, %offset: i32) attributes {gpu.kernel} { llvm.return }
  }
  func.func @host(%n: index, %a: memref<f32>) {
    // expected-error @+1 {{it was lowered with memref descriptors, so leave bare-pointers off}}
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : memref<f32>)
    return
  }
}
