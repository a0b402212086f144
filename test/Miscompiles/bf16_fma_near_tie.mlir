// 17 * 17 = 289 lies halfway between two bf16 numbers, so the least addend decides.
memref.global "private" constant @a_values : memref<2xbf16> = dense<[17.0, 17.0]>
memref.global "private" constant @c_values : memref<2xbf16> = dense<[1.0e-30, -1.0e-30]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %a_host = memref.get_global @a_values : memref<2xbf16>
  %a_all = gpu.alloc host_shared () : memref<2xbf16>
  gpu.memcpy %a_all, %a_host : memref<2xbf16>, memref<2xbf16>
  %c_host = memref.get_global @c_values : memref<2xbf16>
  %c_all = gpu.alloc host_shared () : memref<2xbf16>
  gpu.memcpy %c_all, %c_host : memref<2xbf16>, memref<2xbf16>
  %out = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%i] : memref<2xbf16>
    %c = memref.load %c_all[%i] : memref<2xbf16>
    %s = math.fma %a, %a, %c : bf16
    %r = arith.extf %s : bf16 to f32
    memref.store %r, %out[%i] : memref<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf32>
    vector.print %got : f32
    // The same on the host.
    %a = memref.load %a_all[%i] : memref<2xbf16>
    %c = memref.load %c_all[%i] : memref<2xbf16>
    %s = math.fma %a, %a, %c : bf16
    %r = arith.extf %s : bf16 to f32
    vector.print %r : f32
  }
  return
}
