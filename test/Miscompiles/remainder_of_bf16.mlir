// The remainder of bf16 values by llvm.frem.
// NO WORKAROUND: it is lowered this way in any case.
memref.global "private" constant @a_values : memref<4xbf16> = dense<[7.0, -7.0, 1024.0, -4.0]>
memref.global "private" constant @b_values : memref<4xbf16> = dense<[2.0, 3.0, 0.375, 2.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xbf16>
  %a_all = gpu.alloc () : memref<4xbf16>
  gpu.memcpy %a_all, %a_host : memref<4xbf16>, memref<4xbf16>
  %b_host = memref.get_global @b_values : memref<4xbf16>
  %b_all = gpu.alloc () : memref<4xbf16>
  gpu.memcpy %b_all, %b_host : memref<4xbf16>, memref<4xbf16>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xbf16>
    %b = memref.load %b_all[%tx] : memref<4xbf16>
    %m = llvm.frem %a, %b : bf16
    %e = arith.extf %m : bf16 to f32
    %r = arith.bitcast %e : f32 to i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
