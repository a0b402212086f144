// Subtracts the neighbouring lane's value, taken through DPP.

// RUN: %{assemble} --chip=gfx942 | FileCheck %s --check-prefix=RIGHT
// RUN: %{assemble} --chip=gfx942 --avoid-miscompiles=false | FileCheck %s --check-prefix=WRONG

// RIGHT: v_mov_b32_dpp
// WRONG: v_subrev_u32_dpp

memref.global "private" constant @a_values : memref<4xi32> = dense<[10, 200, 3000, 40000]>
memref.global "private" constant @b_values : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xi32>
  %a_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a_all, %a_host : memref<4xi32>, memref<4xi32>
  %b_host = memref.get_global @b_values : memref<4xi32>
  %b_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %b_all, %b_host : memref<4xi32>, memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xi32>
    %b = memref.load %b_all[%tx] : memref<4xi32>
    %z = arith.constant 0 : i32
    %w = amdgpu.dpp %z %b quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) {bound_ctrl = true} : i32
    %r = arith.subi %a, %w : i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
