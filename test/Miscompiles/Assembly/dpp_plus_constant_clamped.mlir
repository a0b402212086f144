// Adds 0.5 to the neighbouring lane's value, taken through DPP, and clamps.

// RUN: %{assemble} --chip=gfx1100 | FileCheck %s --check-prefix=RIGHT
// RUN: %{assemble} --chip=gfx1100 --avoid-miscompiles=false | FileCheck %s --check-prefix=WRONG

// RIGHT: v_mov_b32_dpp
// WRONG: v_add_f32_e64_dpp {{.*}} 0.5 clamp

memref.global "private" constant @a_values : memref<4xf32> = dense<[0.125, 0.25, 0.5, 0.0625]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xf32>
  %a_all = gpu.alloc () : memref<4xf32>
  gpu.memcpy %a_all, %a_host : memref<4xf32>, memref<4xf32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xf32>
    %z = arith.constant 0.0 : f32
    %u = arith.constant 1.0 : f32
    %k = arith.constant 0.5 : f32
    %w = amdgpu.dpp %z %a quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) {bound_ctrl = true} : f32
    %s = arith.addf %w, %k : f32
    %lo = arith.maxnumf %s, %z : f32
    %c = arith.minnumf %lo, %u : f32
    %r = arith.bitcast %c : f32 to i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
