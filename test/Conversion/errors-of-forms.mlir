// Valid forms of operations for which there is no right lowering.
// RUN: hsaco-opt %s --split-input-file --verify-diagnostics \
// RUN:   --gpu-lower-to-hsaco-pipeline="chip=gfx942 test-mode=true" -o /dev/null

gpu.module @kernels {
  gpu.func @kernel(%words: memref<4xi32>, %i: i32, %z: complex<f32>, %tiny: vector<2xf8E4M3FN>) kernel {
    // expected-error @+1 {{cannot have a negative indexOffset; add it to the index}}
    %a = amdgpu.raw_buffer_load {indexOffset = -1 : i32} %words[%i] : memref<4xi32>, i32 -> i32
    // expected-error @+1 {{cannot convert a memref}}
    %b = arith.index_cast %words : memref<4xi32> to memref<4xindex>
    // expected-error @+1 {{broadcast each part on its own}}
    %c = gpu.subgroup_broadcast %z, first_active_lane : complex<f32>
    // expected-error @+1 {{use arith.extf first}}
    %d = vector.reduction <add>, %tiny : vector<2xf8E4M3FN> into f8E4M3FN
    %x = arith.sitofp %i : i32 to f32
    // expected-error @+1 {{has an index past its word}}
    %e = amdgpu.scaled_ext_packed %tiny[2], %x : vector<2xf8E4M3FN> to vector<2xf32>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @kernel(%x: f32) kernel {
    // expected-error @+1 {{has no instruction for 'f8E4M3FN' on gfx942; use 'arith.truncf'}}
    %a = amdgpu.packed_trunc_2xfp8 %x, %x into undef[word 0] : f32 to vector<4xf8E4M3FN>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{needs static strides, and an offset that puts no element before the start}}
  gpu.func @kernel(%flags: memref<2xi1>) workgroup(%tile: memref<2x2xi32, strided<[?, 1]>>) kernel {
    // expected-error @+1 {{each of whose elements is padded to whole bytes}}
    %a = amdgpu.fat_raw_buffer_cast %flags
      : memref<2xi1> to memref<2xi1, #amdgpu.address_space<fat_raw_buffer>>
    gpu.return
  }
}

// -----

!Shape = memref<?xindex, strided<[1], offset: 2>>
func.func @host(%flags: memref<i1>, %flag: i1, %shape: !Shape, %x: i32) {
  // expected-error @+1 {{needs a type that fills its bytes}}
  %a = memref.atomic_rmw ori %flag, %flags[] : (i1, memref<i1>) -> i1
  // expected-error @+1 {{needs a shape with no layout}}
  %b = memref.reshape %flags(%shape) : (memref<i1>, !Shape) -> memref<*xi1>
  // expected-error @+1 {{cannot reduce by assignment}}
  %c = affine.parallel (%i) = (0) to (1) reduce ("assign") -> i32 {
    affine.yield %x : i32
  }
  return
}
