// The low 16 bits of a value that has many sign bits, by llvm.amdgcn.ubfe.
// NO WORKAROUND: it shows only at level 0 with the code generator of level 1.
memref.global "private" constant @a_values : memref<6xi32> = dense<[-2130739455, -19088744, 305419896, -1, 2147450880, 3]>
memref.global "private" constant @b_values : memref<6xi32> = dense<[195948557, -1640531535, -1056969199, 1, -2139029504, -559038737]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 6 : index
  %a_host = memref.get_global @a_values : memref<6xi32>
  %a_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %a_all, %a_host : memref<6xi32>, memref<6xi32>
  %b_host = memref.get_global @b_values : memref<6xi32>
  %b_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %b_all, %b_host : memref<6xi32>, memref<6xi32>
  %out = gpu.alloc host_shared () : memref<6xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<6xi32>
    %c0_i32 = arith.constant 0 : i32
    %c16_i32 = arith.constant 16 : i32
    %c24_i32 = arith.constant 24 : i32
    %x = arith.shrsi %a, %c24_i32 : i32
    %r = llvm.call_intrinsic "llvm.amdgcn.ubfe"(%x, %c0_i32, %c16_i32) : (i32, i32, i32) -> i32
    memref.store %r, %out[%tx] : memref<6xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<6xi32>
    vector.print %got : i32
  }
  return
}
