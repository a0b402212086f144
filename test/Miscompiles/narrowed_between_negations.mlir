// `-(x < 0 ? -0 : -x)`, with both arms narrowed, is -0 for x = -0.
memref.global "private" constant @x_values : memref<3xf32> =
  dense<[-0.0, -1.0, 2.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 3 : index
  %count = arith.constant 3 : index
  %x_host = memref.get_global @x_values : memref<3xf32>
  %x_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.memcpy %x_all, %x_host : memref<3xf32>, memref<3xf32>
  %out = gpu.alloc host_shared () : memref<3xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<3xf32>
    %zero = arith.constant 0.0 : f32
    %negative_zero = arith.constant -0.0 : f16
    %below = arith.cmpf olt, %x, %zero : f32
    %negated = arith.negf %x : f32
    %narrow = arith.truncf %negated : f32 to f16
    %part = arith.select %below, %negative_zero, %narrow : f16
    %back = arith.negf %part : f16
    %r = arith.bitcast %back : f16 to i16
    memref.store %r, %out[%i] : memref<3xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi16>
    vector.print %got : i16
  }
  return
}
