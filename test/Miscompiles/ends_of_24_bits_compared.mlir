// Host code tests whether the top byte of an i24 equals its bottom byte.
memref.global "private" constant @a_values : memref<3xi32> = dense<[1122833, 1118481, 1122867]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %a_host = memref.get_global @a_values : memref<3xi32>
  %a_all = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %a_all, %a_host : memref<3xi32>, memref<3xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  scf.for %tx = %first to %count step %one {
    %a = memref.load %a_all[%tx] : memref<3xi32>
    %c16_i24 = arith.constant 16 : i24
    %c255_i24 = arith.constant 255 : i24
    %t = arith.trunci %a : i32 to i24
    %s = arith.shrui %t, %c16_i24 : i24
    %m = arith.andi %t, %c255_i24 : i24
    %e = arith.cmpi eq, %s, %m : i24
    %r = arith.extui %e : i1 to i32
    memref.store %r, %out[%tx] : memref<3xi32>
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
