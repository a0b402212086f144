// A grid size that is compiled in must be the launch's.
// RUN: %{fails} main 2>&1 | FileCheck %s
// RUN: hsaco-compile %s --chip=gfx942 -o %t.hsaco
// RUN: not mlir-rocm-runner %t.hsaco --device=emulator --grid=3 --arg=8xi32=0 2>&1 | FileCheck %s
// CHECK: error: {{.*}}the grid is 3x1x1 blocks, but the kernel was compiled for a grid of 2x1x1

// RUN: mlir-rocm-runner %t.hsaco --device=emulator --arg=8xi32=0 --print=0 | FileCheck %s --check-prefix=RIGHT
// RIGHT: 0 1 2 3 4 5 6 7
// RUN: hsaco-inspect %t.hsaco | FileCheck %s --check-prefix=LISTED
// LISTED: grid exactly 2x1x1 blocks

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @number(%out: memref<8xi32>) kernel
        attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
      %i = gpu.global_id x
      %v = arith.index_cast %i : index to i32
      memref.store %v, %out[%i] : memref<8xi32>
      gpu.return
    }
  }
  func.func @launch(%blocks: index) {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %out = gpu.alloc () : memref<8xi32>
    gpu.launch_func @kernels::@number blocks in (%blocks, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%out : memref<8xi32>)
    return
  }
  func.func @main() {
    %c3 = arith.constant 3 : index
    call @launch(%c3) : (index) -> ()
    return
  }
}
