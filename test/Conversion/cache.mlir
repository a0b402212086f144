// --mlir-timing shows the stages that ran, and so tells a hit from a miss.
// DEFINE: %{options} =
// DEFINE: %{run} = hsaco-opt --mlir-timing --mlir-elide-elementsattrs-if-larger=1 \
// DEFINE:   --gpu-to-hsaco="chip=gfx942 test-mode=true cache-dir=%t.cache %{options}"
// DEFINE: %{miss} = FileCheck %s --check-prefixes=CHECK,MISS
// DEFINE: %{hit} = FileCheck %s --implicit-check-not=Optimise
// CHECK: remark: 'kernel' spills
// CHECK: Look up in the cache
// MISS: Lower to LLVM and ROCDL
// MISS: Optimise
// MISS: Generate code

// RUN: rm -rf %t.cache
// RUN: %{run} %s -o %t.first 2>&1 | %{miss}
// RUN: %{run} %s -o %t.second 2>&1 | %{hit}
// RUN: cmp %t.first %t.second
// RUN: env HSACO_CACHE_DIR=%t.cache hsaco-opt %s --mlir-timing -o %t.third \
// RUN:   --gpu-to-hsaco="chip=gfx942 test-mode=true" 2>&1 | %{hit}

// The path and the lines do not count.
// RUN: sed 1d %s | %{run} -o %t.moved 2>&1 | %{hit}
// RUN: cmp %t.first %t.moved

// Constants count even if they are elided or held in a resource, and so do launches.
// RUN: sed "s/\[1, 2\]>/[1, 3]>/" %s | %{run} -o %t.out 2>&1 | %{miss}
// RUN: sed "s/0x0400000005/0x0400000006/" %s | %{run} -o %t.out 2>&1 | %{miss}
// RUN: sed "s/constant 1024/constant 1000/" %s | %{run} -o %t.out 2>&1 | %{miss}

// So do LLVM's own options, with their values.
// RUN: %{run} %s -o %t.out -unroll-threshold=10 2>&1 | %{miss}
// RUN: %{run} %s -o %t.out -unroll-threshold 20 2>&1 | %{miss}
// RUN: %{run} %s -o %t.out -unroll-threshold 30 2>&1 | %{miss}
// RUN: %{run} %s -o %t.other -unroll-threshold=10 2>&1 | %{hit}
// The cache is off if their values cannot be told.
// RUN: echo -unroll-threshold=10 > %t.flags
// RUN: %{run} %s -o %t.out @%t.flags 2>&1 | FileCheck %s --check-prefix=MISS --implicit-check-not="Look up"

// REDEFINE: %{options} = avoid-miscompiles=false
// RUN: %{run} %s -o %t.out 2>&1 | %{miss}
// REDEFINE: %{options} = opt-level=3
// RUN: %{run} %s -o %t.out 2>&1 | %{miss}
// REDEFINE: %{options} = index-bitwidth=32
// RUN: %{run} %s -o %t.out 2>&1 | %{miss}
// REDEFINE: %{options} = bare-pointers=true
// RUN: %{run} %s -o %t.out 2>&1 | %{miss}
// REDEFINE: %{options} = debug-info=true
// RUN: %{run} %s -o %t.out 2>&1 | %{miss}
// RUN: sed 1d %s | %{run} -o %t.out 2>&1 | %{miss}

!Wide = memref<1024xvector<160xf32>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global constant @table : memref<2xi32> = dense<[1, 2]>
    memref.global constant @resource : memref<1xi32> = dense_resource<blob>
    gpu.func @kernel(%data: !Wide) kernel {
      %i = gpu.thread_id x
      %j = gpu.thread_id y
      %x = memref.load %data[%i] : !Wide
      gpu.barrier
      memref.store %x, %data[%j] : !Wide
      gpu.return
    }
  }
  func.func @host(%data: !Wide) {
    %c1 = arith.constant 1 : index
    %threads = arith.constant 1024 : index
    gpu.launch_func @kernels::@kernel blocks in (%c1, %c1, %c1) threads in (%threads, %c1, %c1)
        args(%data : !Wide)
    return
  }
}
{-# dialect_resources: {builtin: {blob: "0x0400000005000000"}} #-}
