// A kernel that we compiled takes one --arg for each MLIR argument.

// REQUIRES: rocm
// RUN: hsaco-compile %s --chip=gfx942 -o %t.hsaco
// RUN: hsaco-compile %s --chip=gfx942 --index-bitwidth=32 -o %t.narrow.hsaco
// RUN: hsaco-inspect %t.hsaco | FileCheck %s --check-prefix=LIST
// DEFINE: %{run} = mlir-rocm-runner --device=emulator

gpu.module @kernels {
  // LIST: signature (memref<?x3xf32>, f32, index)
  // DEFINE: %{scale} = --kernel=scale --block=3 --arg=2x3xf32=1,2,3,4,5,6 --arg=f32=0.5 --arg=index=1
  // RUN: %{run} %t.hsaco %{scale} --print=0 | FileCheck %s --check-prefix=SCALE
  // RUN: %{run} %t.narrow.hsaco %{scale} --print=0 | FileCheck %s --check-prefix=SCALE
  // SCALE:      1 2 3
  // SCALE-NEXT: 2 2.5 3

  // RUN: not %{run} %t.hsaco --kernel=scale --arg=3x2xf32 --arg=i32=1 --arg=f64=1 2>&1 \
  // RUN:   | FileCheck %s --check-prefix=WRONG
  // WRONG: error: argument 0 {{.*}} takes memref<?x3xf32>, but this is 3x2xf32
  // WRONG: error: argument 1 {{.*}} takes f32, but this is i32
  // WRONG: error: argument 2 {{.*}} takes index, but this is f64
  // RUN: not %{run} %t.hsaco --kernel=scale 2>&1 | FileCheck %s --check-prefix=COUNT
  // COUNT: error: kernel 'scale' takes 3 arguments (memref<?x3xf32>, f32, index), but 0
  gpu.func @scale(%matrix: memref<?x3xf32>, %factor: f32, %row: index) kernel {
    %column = gpu.thread_id x
    %old = memref.load %matrix[%row, %column] : memref<?x3xf32>
    %new = arith.mulf %old, %factor : f32
    memref.store %new, %matrix[%row, %column] : memref<?x3xf32>
    gpu.return
  }

  // The array is laid out as the type says.
  // RUN: %{run} %t.hsaco --kernel=layouts --arg=2x2xi32=1,2,3,4 --arg=2x3xi32=0,0,0,10,20,30 \
  // RUN:   --arg=3xi32=100,200,300 --arg=i32=0 --print=0 --print=1 --print=3 \
  // RUN:   | FileCheck %s --check-prefix=LAYOUTS
  // LAYOUTS:      1 3
  // LAYOUTS-NEXT: 3 4
  // LAYOUTS-NEXT: 110 220 330
  // LAYOUTS-NEXT: 10 20 30
  // LAYOUTS-NEXT: 3
  gpu.func @layouts(%strided: memref<2x2xi32, strided<[1, 8], offset: 5>>,
                    %vectors: memref<2xvector<3xi32>>, %vector: vector<3xi32>,
                    %scalar: memref<i32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %element = memref.load %strided[%c1, %c0] : memref<2x2xi32, strided<[1, 8], offset: 5>>
    memref.store %element, %strided[%c0, %c1] : memref<2x2xi32, strided<[1, 8], offset: 5>>
    memref.store %element, %scalar[] : memref<i32>
    %second = memref.load %vectors[%c1] : memref<2xvector<3xi32>>
    %sum = arith.addi %second, %vector : vector<3xi32>
    memref.store %sum, %vectors[%c0] : memref<2xvector<3xi32>>
    gpu.return
  }
}
