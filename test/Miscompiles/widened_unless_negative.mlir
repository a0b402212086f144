// `0 > x ? 0 : x`, with both arms widened, is -0 for x = -0.
memref.global "private" constant @x_values : memref<3xf16> = dense<[-0.0, -1.0, 2.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %x_host = memref.get_global @x_values : memref<3xf16>
  %x_all = gpu.alloc host_shared () : memref<3xf16>
  gpu.memcpy %x_all, %x_host : memref<3xf16>, memref<3xf16>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<3xf16>
    %zero = arith.constant 0.0 : f16
    %wide_zero = arith.constant 0.0 : f32
    %below = arith.cmpf ugt, %zero, %x : f16
    %wide = arith.extf %x : f16 to f32
    %part = arith.select %below, %wide_zero, %wide : f32
    %r = arith.bitcast %part : f32 to i32
    memref.store %r, %out[%i] : memref<3xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
