// An f16 takes its sign from a bf16.
// SHOWS WITH: --chip=gfx1100
memref.global "private" constant @x_values : memref<2xf16> = dense<[3.0, -3.0]>
memref.global "private" constant @s_values : memref<2xbf16> = dense<[-1.0, 1.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf16>
  %x_all = gpu.alloc host_shared () : memref<2xf16>
  gpu.memcpy %x_all, %x_host : memref<2xf16>, memref<2xf16>
  %s_host = memref.get_global @s_values : memref<2xbf16>
  %s_all = gpu.alloc host_shared () : memref<2xbf16>
  gpu.memcpy %s_all, %s_host : memref<2xbf16>, memref<2xbf16>
  %out = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<2xf16>
    %s = memref.load %s_all[%i] : memref<2xbf16>
    %wide = arith.extf %s : bf16 to f32
    %half = arith.truncf %wide : f32 to f16
    %signed = math.copysign %x, %half : f16
    %r = arith.extf %signed : f16 to f32
    memref.store %r, %out[%i] : memref<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf32>
    vector.print %got : f32
  }
  return
}
