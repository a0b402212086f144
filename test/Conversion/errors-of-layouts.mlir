// RUN: hsaco-opt %s --split-input-file --verify-diagnostics \
// RUN:   --gpu-to-hsaco="chip=gfx950 test-mode=true index-bitwidth=32" -o /dev/null

!Fat = memref<1024x1024x1024xf32, #amdgpu.address_space<fat_raw_buffer>>
gpu.module @buffers {
  gpu.func @kernel(%huge: memref<1024x1024x1024xf32>, %fits: memref<1023x1024x1024xf32>,
                   %nibbles: memref<64xi4>, %i: i32, %bytes: i64) kernel {
    // expected-error @+1 {{spans 4294967296 bytes, but a buffer must be under 4 GiB}}
    %a = amdgpu.fat_raw_buffer_cast %huge : memref<1024x1024x1024xf32> to !Fat
    %b = amdgpu.fat_raw_buffer_cast %huge validBytes(%bytes) : memref<1024x1024x1024xf32> to !Fat
    // expected-error @+1 {{a buffer must be under 4 GiB}}
    %c = amdgpu.raw_buffer_load %huge[%i, %i, %i] : memref<1024x1024x1024xf32>, i32, i32, i32 -> f32
    %d = amdgpu.raw_buffer_load %fits[%i, %i, %i] : memref<1023x1024x1024xf32>, i32, i32, i32 -> f32
    // expected-error @+1 {{each of whose elements is padded to whole bytes}}
    %e = amdgpu.raw_buffer_load %nibbles[%i] : memref<64xi4>, i32 -> vector<8xi4>
    gpu.return
  }
}

// -----

gpu.module @casts {
  gpu.func @kernel(%bits: memref<8xi1>, %rows: memref<2x3xf32>, %even: memref<3x4xf32>) kernel {
    // expected-error @+1 {{cannot view 'memref<8xi1>' as 'vector<8xi1>', which has another layout}}
    %a = vector.type_cast %bits : memref<8xi1> to memref<vector<8xi1>>
    // expected-error @+1 {{which has another layout}}
    %b = vector.type_cast %rows : memref<2x3xf32> to memref<vector<2x3xf32>>
    %c = vector.type_cast %even : memref<3x4xf32> to memref<vector<3x4xf32>>
    gpu.return
  }
}

// -----

gpu.module @descriptors {
  // expected-error @+1 {{the indices in its elements have 64 bits on the host}}
  gpu.func @kernel(%batch: memref<3xmemref<4xf32>>) kernel { gpu.return }
}

// -----

!Own = memref<4xf32, #gpu.address_space<private>>
gpu.module @allocations {
  func.func @make(%n: index) -> !Own {
    // expected-error @+1 {{'memref.alloc' of workgroup memory needs a static size}}
    %sized = memref.alloc(%n) : memref<?xf32, #gpu.address_space<workgroup>>
    // expected-error @+1 {{this buffer outlives the block that allocates it}}
    %own = memref.alloc() : !Own
    return %own : !Own
  }
}
