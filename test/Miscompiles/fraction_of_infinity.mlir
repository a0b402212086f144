// The fraction of an infinity is NaN, which the minimum with 1 - 2^-24 ignores.
memref.global "private" constant @x_values : memref<2xf32> = dense<[0x7F800000, 2.5]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf32>
  %x_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %x_all, %x_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<2xf32>
    %whole = math.floor %x : f32
    %rest = arith.subf %x, %whole : f32
    %most = arith.constant 0x3F7FFFFF : f32
    %limited = arith.minnumf %rest, %most : f32
    %is_nan = arith.cmpf uno, %x, %x : f32
    %part = arith.select %is_nan, %x, %limited : f32
    %r = arith.bitcast %part : f32 to i32
    memref.store %r, %out[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
