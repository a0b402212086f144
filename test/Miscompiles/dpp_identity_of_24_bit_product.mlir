// Multiplies the low 24 bits of the previous lane's value (1 for the first lane, through DPP's old
// value) by the low 24 bits of b.
memref.global "private" constant @a_values : memref<4xi32> = dense<[0, -1640531535, 1013904226, -626627309]>
memref.global "private" constant @b_values : memref<4xi32> = dense<[-1638010992, 1018945305, -619065694, 2037890603]>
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
    %unit = arith.constant 1 : i32
    %m = arith.constant 16777215 : i32
    %b24 = arith.andi %b, %m : i32
    %w = amdgpu.dpp %unit %a row_shr(1 : i32) : i32
    %w24 = arith.andi %w, %m : i32
    %r = arith.muli %w24, %b24 : i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
