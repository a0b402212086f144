// RUN: hsaco-opt %s --split-input-file --verify-diagnostics \
// RUN:   --gpu-to-hsaco="chip=gfx1030 test-mode=true" -o /dev/null

// Mistakes that different stages find still come in one run.
gpu.module @independent {
  func.func private @missing(f32) -> f32
  gpu.func @kernel(%out: memref<f32>, %n: index) kernel {
    // expected-error @+1 {{'memref.alloc' needs a heap}}
    %heap = memref.alloc() : memref<f32>
    %x = memref.load %heap[] : memref<f32>
    // expected-error @+1 {{'tensor.splat' has a value of type 'tensor<4xf32>': tensors cannot run on a GPU}}
    %tensor = tensor.splat %x : tensor<4xf32>
    %y = tensor.extract %tensor[%n] : tensor<4xf32>
    // expected-error @+1 {{undefined function 'missing'}}
    %z = func.call @missing(%y) : (f32) -> f32
    memref.store %z, %out[] : memref<f32>
    memref.dealloc %heap : memref<f32>
    gpu.return
  }
}
gpu.module @another {
  memref.global "private" @absent : memref<f32>
  gpu.func @kernel(%x: f32) kernel {
    %global = memref.get_global @absent : memref<f32>
    // expected-error @+1 {{undefined global 'absent'}}
    memref.store %x, %global[] : memref<f32>
    gpu.return
  }
}

// -----

gpu.module @host_ops {
  gpu.func @kernel(%data: memref<4xf32>, %x: f32) kernel {
    // expected-error @+1 {{'vector.print' works only in host code; use 'gpu.printf'}}
    vector.print %x : f32
    // expected-error @+1 {{'gpu.memset' works only in host code}}
    gpu.memset %data, %x : memref<4xf32>, f32
    // expected-error @+1 {{'memref.dealloc' works only in host code}}
    memref.dealloc %data : memref<4xf32>
    %any = memref.cast %data : memref<4xf32> to memref<*xf32>
    // expected-error @+1 {{'memref.copy' in a kernel needs ranked memrefs}}
    memref.copy %any, %any : memref<*xf32> to memref<*xf32>
    gpu.return
  }
}

// -----

gpu.module @no_lowering {
  gpu.func @kernel(%data: memref<4xf32>, %x: f32, %small: memref<f8E5M2>, %n: memref<index>) kernel {
    // expected-error @+1 {{cannot be lowered for gfx1030; lower the linalg dialect first}}
    linalg.fill ins(%x : f32) outs(%data : memref<4xf32>)
    %y = arith.truncf %x : f32 to f8E5M2
    // expected-error @+1 {{cannot be lowered for gfx1030; small floats can only be converted}}
    %twice = arith.addf %y, %y : f8E5M2
    memref.store %twice, %small[] : memref<f8E5M2>
    // expected-error @+1 {{lower the nvvm dialect first}}
    nvvm.barrier0
    // expected-error @+1 {{'gpu.cluster_id' of type '() -> index' cannot be lowered}}
    %cluster = gpu.cluster_id x
    memref.store %cluster, %n[] : memref<index>
    gpu.return
  }
}

// -----

gpu.module @types {
  gpu.func @kernel(%x: f64) kernel {
    // expected-error @+1 {{no floats wider than f64}}
    %wide = arith.extf %x : f64 to f128
    // expected-error @+1 {{no scalable vectors}}
    %scalable = vector.broadcast %x : f64 to vector<[4]xf64>
    // expected-error @+1 {{its layout is not strided}}
    %tiled = memref.alloca() : memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
    %h = arith.truncf %x : f64 to f16
    // expected-error @+1 {{needs the matrix cores}}
    %matrix = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">
    gpu.return
  }
}

// -----

gpu.module @arguments {
  // expected-error @+1 {{argument 0 of kernel 'unranked' has type 'memref<*xf32>'}}
  gpu.func @unranked(%a: memref<*xf32>) kernel { gpu.return }
  // expected-error @+1 {{the host cannot pass workgroup memory}}
  gpu.func @shared(%a: memref<4xf32, #gpu.address_space<workgroup>>) kernel { gpu.return }
  // expected-error @+1 {{the host cannot pass private memory}}
  gpu.func @stack(%a: !llvm.ptr<5>) kernel { gpu.return }
  // expected-error @+1 {{kernel 'result' returns a value}}
  llvm.func @result(%x: i32) -> i32 attributes {rocdl.kernel} { llvm.return %x : i32 }
  // expected-error @+1 {{kernel 'bodiless' is declared but has no body}}
  llvm.func @bodiless() attributes {rocdl.kernel}
  // expected-error @+1 {{states a block size of 64x8x4 = 2048 threads; a block has 1 to 1024}}
  gpu.func @huge() kernel attributes {known_block_size = array<i32: 64, 8, 4>} { gpu.return }
  // expected-error @+1 {{states a block size of 64x0x1 = 0 threads}}
  gpu.func @empty() kernel attributes {known_block_size = array<i32: 64, 0, 1>} { gpu.return }
}

// -----

gpu.module @memory {
  // expected-error @+1 {{global 'initialised' is in workgroup memory (LDS), which cannot have an initial value}}
  memref.global @initialised : memref<2xi32, 3> = dense<1>
  // expected-error @+1 {{global 'private' cannot be in private memory}}
  memref.global @private : memref<2xi32, #gpu.address_space<private>> = uninitialized
  gpu.func @kernel(%n: index, %flag: memref<i1>, %bit: i1) kernel {
    // expected-error @+1 {{of workgroup memory needs a static size}}
    %a = memref.alloca(%n) : memref<?xf32, 3>
    // expected-error @+1 {{the stack is private memory}}
    %b = memref.alloca() : memref<4xf32, 1>
    // expected-error @+1 {{atomics have 8, 16, 32 or 64 bits}}
    %c = memref.atomic_rmw ori %bit, %flag[] : (i1, memref<i1>) -> i1
    gpu.return
  }
}

// -----

gpu.module @lanes {
  gpu.func @kernel(%x: i32) kernel {
    %c64 = arith.constant 64 : i32
    // expected-error @+1 {{has a width of 64 lanes, but a wave on gfx1030 has 32; compile with wave-size=64}}
    %a, %valid = gpu.shuffle xor %x, %x, %c64 : i32
    // expected-error @+1 {{has a cluster span of 128 lanes}}
    %b = gpu.subgroup_reduce add %x cluster(size = 32, stride = 4) : (i32) -> i32
    %lane = gpu.lane_id
    %some = arith.index_cast %lane : index to i1
    scf.if %some {
      // expected-error @+1 {{'gpu.all_reduce' needs every thread of the block}}
      %c = gpu.all_reduce add %x {} : (i32) -> i32
    }
    gpu.return
  }
}

// -----

gpu.module @formats {
  gpu.func @kernel(%x: f32, %n: i32) kernel {
    // expected-error @+1 {{the format of 'gpu.printf' takes 3 arguments, but it is given 1}}
    gpu.printf "%*d %% %f", %n : i32
    // expected-warning @+1 {{takes 0 arguments, but it is given 1}}
    gpu.printf "100%%", %n : i32
    // expected-error @+1 {{cannot print argument 0 of type 'f32' with '%d'}}
    gpu.printf "%ld", %x : f32
    // expected-error @+1 {{cannot print argument 0 of type 'i32' with '%s'}}
    gpu.printf "%s", %n : i32
    gpu.return
  }
}

// -----

gpu.module @symbols {
  gpu.func @kernel() kernel { gpu.return }
  // expected-error @+1 {{'kernel.kd' clashes with the descriptor of kernel 'kernel'}}
  memref.global @kernel.kd : memref<i32> = dense<0>
  // expected-error @+1 {{LLVM reserves the name 'llvm.mine'}}
  gpu.func @llvm.mine() kernel { gpu.return }
  // expected-error @+1 {{the linker reads the '@' in 'a@b' as a symbol version}}
  gpu.func @"a@b"() kernel { gpu.return }
  // expected-error @+1 {{a symbol in a code object cannot be named "a\00b"}}
  gpu.func @"a\00b"() kernel { gpu.return }
}
gpu.module @library_name {
  // expected-note @+1 {{rename this symbol}}
  func.func private @__ocml_tan_f32(f64) -> f64
  gpu.func @kernel(%x: f32) kernel {
    // expected-error @+1 {{'math.tan' calls the library function '__ocml_tan_f32', which clashes}}
    %y = math.tan %x : f32
    gpu.return
  }
}

// -----

gpu.module @wrong_chip {
  gpu.func @kernel(%a: vector<4xf16>, %c: vector<4xf32>, %out: memref<vector<4xf32>>) kernel {
    %z = arith.constant 0 : i32
    // expected-error @+1 {{has no instruction for 'llvm.amdgcn.mfma.f32.16x16x16f16'}}
    %d = rocdl.mfma.f32.16x16x16f16 %a, %a, %c, %z, %z, %z
        : (vector<4xf16>, vector<4xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
    memref.store %d, %out[] : memref<vector<4xf32>>
    gpu.return
  }
}
gpu.module @wrong_chip_too {
  gpu.func @kernel(%a: vector<4xf16>, %c: vector<4xf32>, %out: memref<vector<4xf32>>) kernel {
    // expected-error @+1 {{'amdgpu.mfma' needs a CDNA chip, and gfx1030 is none}}
    %d = amdgpu.mfma 16x16x16 %a * %a + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
    memref.store %d, %out[] : memref<vector<4xf32>>
    gpu.return
  }
}
gpu.module @assembly {
  gpu.func @kernel() kernel {
    // expected-error @+1 {{inline assembly: invalid instruction}}
    llvm.inline_asm has_side_effects "s_nonsense 0", "" : () -> ()
    gpu.return
  }
}

// -----

gpu.module @limits {
  // expected-error @+1 {{'lds' needs 80000 bytes of workgroup memory (LDS), over the limit of 65536}}
  gpu.func @lds(%out: memref<f32>, %i: index, %j: index) workgroup(%a: memref<20000xf32, 3>) kernel {
    %x = memref.load %out[] : memref<f32>
    memref.store %x, %a[%i] : memref<20000xf32, 3>
    %y = memref.load %a[%j] : memref<20000xf32, 3>
    memref.store %y, %out[] : memref<f32>
    gpu.return
  }
  // expected-error @+1 {{bytes of stack (private memory) per thread, over the limit}}
  gpu.func @stack(%out: memref<f32>, %i: index, %j: index) private(%a: memref<999999xf32, 5>) kernel {
    %x = memref.load %out[] : memref<f32>
    memref.store %x, %a[%i] : memref<999999xf32, 5>
    %y = memref.load %a[%j] : memref<999999xf32, 5>
    memref.store %y, %out[] : memref<f32>
    gpu.return
  }
}

// -----

// expected-error @+1 {{this module is for AMD GPUs and also for #nvvm.target}}
gpu.module @vendors [#rocdl.target, #nvvm.target] {}

// -----

// expected-error @+1 {{the triple is 'amdgcn-amd-amdpal'}}
gpu.module @graphics [#rocdl.target<triple = "amdgcn-amd-amdpal">] {}

// -----

gpu.module @buffers {
  memref.global constant @table : memref<4xf32> = dense<1.0>
  // expected-error @+1 {{needs 4000000000 bytes of a code object, over the limit of 2 GiB}}
  memref.global @huge : memref<1000000000xf32> = uninitialized
  // expected-error @+1 {{global 'each' cannot be thread-local}}
  llvm.mlir.global thread_local @each(0 : i32) : i32
  // expected-error @+1 {{'unranked' returns an unranked memref}}
  func.func private @unranked() -> memref<*xf32>
  // expected-error @+1 {{the workgroup attribution 'memref<?xf32, 3>' needs a static shape}}
  gpu.func @dynamic() workgroup(%a: memref<?xf32, 3>) kernel { gpu.return }
  // expected-error @+1 {{the private attribution 'memref<4xf32, 3>' is in another address space}}
  gpu.func @elsewhere() private(%a: memref<4xf32, 3>) kernel { gpu.return }
  // expected-error @+1 {{needs 4294967312 bytes of workgroup memory (LDS), over the limit of 65536}}
  gpu.func @wraps() workgroup(%a: memref<1073741828xf32, 3>) kernel { gpu.return }
  // expected-error @+1 {{no such address space}}
  gpu.func @named(%a: memref<4xf32, "shared">) kernel { gpu.return }
  gpu.func @kernel(%x: f32, %i: index, %global: memref<4xf32, 1>) kernel {
    %table = memref.get_global @table : memref<4xf32>
    %part = memref.subview %table[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
    // expected-error @+1 {{'memref.store' writes to constant global 'table'}}
    memref.store %x, %part[%i] : memref<2xf32, strided<[1]>>
    // expected-error @+1 {{these address spaces are different memories}}
    %shared = memref.memory_space_cast %global : memref<4xf32, 1> to memref<4xf32, 3>
    // expected-error @+1 {{has at most 8192 elements}}
    %long = vector.broadcast %x : f32 to vector<100000xf32>
    // expected-error @+1 {{every thread would run all of this 'scf.forall'}}
    scf.forall (%thread) in (4) {
    } {mapping = [#gpu.thread<x>]}
    gpu.return
  }
  // expected-error @+1 {{a 'gpu.module' cannot be inside another}}
  gpu.module @inner {}
}

// -----

gpu.module @immediate {
  gpu.func @kernel(%x: i32) kernel {
    // expected-error @+1 {{operand 1 of 'llvm.amdgcn.ds.swizzle' must be a constant}}
    %y = rocdl.ds_swizzle %x, %x : (i32, i32) -> i32
    gpu.return
  }
}
gpu.module @unknown {
  gpu.func @kernel() kernel {
    // expected-error @+1 {{could not find LLVM intrinsic: "llvm.amdgcn.nonsense"}}
    llvm.call_intrinsic "llvm.amdgcn.nonsense"() : () -> ()
    gpu.return
  }
}
gpu.module @contradiction {
  // expected-error @+1 {{has a block size of 512 threads, but an attribute limits it to 64}}
  gpu.func @kernel() kernel
      attributes {known_block_size = array<i32: 512, 1, 1>, rocdl.max_flat_work_group_size = 64 : i32} {
    gpu.return
  }
}
