// 2^30 + 2^22 + 1 is just over halfway to the next bf16 number, 2^30 + 2^23.
memref.global "private" constant @a_values : memref<3xi32> = dense<[1077936129, -1077936129, 1077936128]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %a_host = memref.get_global @a_values : memref<3xi32>
  %a_all = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %a_all, %a_host : memref<3xi32>, memref<3xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%i] : memref<3xi32>
    %b = arith.sitofp %a : i32 to bf16
    %r = arith.fptosi %b : bf16 to i32
    memref.store %r, %out[%i] : memref<3xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
    // The same on the host.
    %a = memref.load %a_all[%i] : memref<3xi32>
    %b = arith.sitofp %a : i32 to bf16
    %r = arith.fptosi %b : bf16 to i32
    vector.print %r : i32
  }
  return
}
