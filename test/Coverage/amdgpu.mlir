// The amdgpu and rocdl dialects, inline assembly, and conversions that need the chip.
// RUN: %{cdna} %s | FileCheck %s

func.func @run(%third: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %data = gpu.alloc host_shared () : memref<4xf32>
  %initial = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
  vector.store %initial, %data[%c0] : memref<4xf32>, vector<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %t = rocdl.workitem.id.x : i32
    %c3 = arith.constant 3 : i32
    %inside = amdgpu.raw_buffer_load %data[%c3] : memref<4xf32>, i32 -> f32
    %outside = amdgpu.raw_buffer_load %data[%t] : memref<4xf32>, i32 -> f32
    %buffer = amdgpu.fat_raw_buffer_cast %data
        : memref<4xf32> to memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>
    %fat = memref.load %buffer[%c1] : memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>
    amdgpu.lds_barrier
    %tf = arith.sitofp %t : i32 to f32
    // gfx942 has no such instruction, so this becomes a loop.
    amdgpu.raw_buffer_atomic_fmax %tf -> %data[%c3] : f32 -> memref<4xf32>, i32

    %mirrored = amdgpu.dpp %t %t row_mirror {bound_ctrl = true} : i32
    %ones = arith.constant dense<1.0> : vector<4xf16>
    %start = arith.constant dense<0.5> : vector<4xf32>
    %product = amdgpu.mfma 16x16x16 %ones * %ones + %start blgp = none
        : vector<4xf16>, vector<4xf16>, vector<4xf32>
    %sum = vector.extract %product[2] : f32 from vector<4xf32>
    %assembled = llvm.inline_asm "v_lshl_add_u32 $0, $1, 4, $2", "=v,v,s" %t, %c3 : (i32, i32) -> i32

    %small = arith.truncf %third : f32 to f8E4M3FNUZ
    %rounded = arith.extf %small : f8E4M3FNUZ to f32
    %down = arith.truncf %third downward : f32 to f16
    %up = arith.truncf %third upward : f32 to f16

    %c9 = arith.constant 9 : i32
    %chosen = arith.cmpi eq, %t, %c9 : i32
    scf.if %chosen {
      // CHECK: buffers 4 0 2
      gpu.printf "buffers %g %g %g\n", %inside, %outside, %fat : f32, f32, f32
      // CHECK: dpp 6, mfma 16.5, assembly 147
      gpu.printf "dpp %d, mfma %g, assembly %d\n", %mirrored, %sum, %assembled : i32, f32, i32
      // CHECK: a third is 0.34375 in fp8, and between 0.333252 and 0.333496 in f16
      gpu.printf "a third is %g in fp8, and between %g and %g in f16\n", %rounded, %down, %up : f32, f16, f16
    }
    gpu.terminator
  }
  // CHECK: ( 1, 2, 3, 63 )
  %final = vector.load %data[%c0] : memref<4xf32>, vector<4xf32>
  vector.print %final : vector<4xf32>
  return
}

func.func @main() {
  %third = arith.constant 0.33333334 : f32
  call @run(%third) : (f32) -> ()
  return
}
