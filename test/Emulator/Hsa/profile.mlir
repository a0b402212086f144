// One wave transposes 32 by 32 words through workgroup memory, two rows at a time.
// REQUIRES: rocm
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{run} = mlir-rocm-runner %s --device=emulator --chip=gfx942

// RUN: %{run} --profile 2>&1 | FileCheck %s --check-prefix=TEXT
// TEXT: profile: kernel 'unpadded' on gfx942, 2 launches
// TEXT-NEXT: occupancy: 4 of 8 waves on each SIMD, limited by lds
// TEXT: active lanes: 100%
// TEXT-NEXT: global memory: 16384 bytes used of 16384 fetched
// TEXT-NEXT: workgroup memory: 16384 bytes, 1984 bank conflicts
// TEXT: arithmetic: 2048 flops and 0 matrix operations, an intensity of 0.12
// TEXT-NEXT: instructions lanes conflicts fetched used scratch line
// TEXT-NEXT: 100% 1984 0 - 0 profile.mlir:{{[0-9]+}} %value = memref.load %tile[%column, %row]
// TEXT: profile: kernel 'padded' on gfx942, 1 launch
// TEXT: workgroup memory: 8192 bytes, 0 bank conflicts

// RUN: %{run} --profile=costs.json 2>&1 | count 0
// RUN: %{python} %S/Inputs/profile_lines.py costs.json | FileCheck %s --check-prefix=JSON

// RUN: %{run} --check --profile=callgrind.out
// RUN: FileCheck %s --check-prefix=CALLGRIND < callgrind.out
// CALLGRIND: events: Instructions {{.*}} LdsConflicts GlobalBytesUsed GlobalBytesFetched ScratchBytes
// CALLGRIND: fl=(1) {{.*}}profile.mlir
// CALLGRIND-NEXT: fn=(2) unpadded
// CALLGRIND: totals: {{.*}} 24576 1984 24576 24576 0

// RUN: not %{run} --profile=absent/costs.json 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: {{.*}}cannot write the profile to 'absent/costs.json': No such file or directory

!Matrix = memref<32x32xf32>
!Tile = memref<32x32xf32, #gpu.address_space<workgroup>>
!PaddedTile = memref<32x33xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @unpadded(%matrix: !Matrix) workgroup(%tile: !Tile) kernel {
      %column = gpu.thread_id x
      %first = gpu.thread_id y
      affine.for %pair = 0 to 32 step 2 {
        %row = arith.addi %pair, %first : index
        // JSON: unpadded profile.mlir:[[# @LINE + 1]] global_bytes_used=8192
        %value = memref.load %matrix[%row, %column] : !Matrix
        memref.store %value, %tile[%row, %column] : !Tile
      }
      gpu.barrier
      affine.for %pair = 0 to 32 step 2 {
        %row = arith.addi %pair, %first : index
        // In each half of the wave all 32 lanes want one bank: 31 more passes, 64 times.
        // JSON-NEXT: unpadded profile.mlir:[[# @LINE + 1]] lds_conflicts=1984
        %value = memref.load %tile[%column, %row] : !Tile
        // JSON-NEXT: unpadded profile.mlir:[[# @LINE + 1]] flops=2048
        %square = arith.mulf %value, %value : f32
        // JSON-NEXT: unpadded profile.mlir:[[# @LINE + 1]] global_bytes_used=8192
        memref.store %square, %matrix[%row, %column] : !Matrix
      }
      gpu.return
    }

    // JSON-NOT: lds_conflicts
    gpu.func @padded(%matrix: !Matrix) workgroup(%tile: !PaddedTile) kernel {
      %column = gpu.thread_id x
      %first = gpu.thread_id y
      affine.for %pair = 0 to 32 step 2 {
        %row = arith.addi %pair, %first : index
        %value = memref.load %matrix[%row, %column] : !Matrix
        memref.store %value, %tile[%row, %column] : !PaddedTile
      }
      gpu.barrier
      affine.for %pair = 0 to 32 step 2 {
        %row = arith.addi %pair, %first : index
        %value = memref.load %tile[%column, %row] : !PaddedTile
        memref.store %value, %matrix[%row, %column] : !Matrix
      }
      gpu.return
    }
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c32 = arith.constant 32 : index
    %matrix = gpu.alloc () : !Matrix
    affine.for %launch = 0 to 2 {
      gpu.launch_func @kernels::@unpadded blocks in (%c1, %c1, %c1) threads in (%c32, %c2, %c1)
          args(%matrix : !Matrix)
    }
    gpu.launch_func @kernels::@padded blocks in (%c1, %c1, %c1) threads in (%c32, %c2, %c1)
        args(%matrix : !Matrix)
    return
  }
}
