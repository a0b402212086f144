// `x < 0 ? 0 : x`, narrowed, is -0 for x = -0, also in a module that widens bf16.
memref.global "private" constant @x_values : memref<3xf32> =
  dense<[-0.0, -1.0, 2.0]>
memref.global "private" constant @y_values : memref<3xbf16> =
  dense<[1.0, 2.0, 4.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 3 : index
  %count = arith.constant 6 : index
  %x_host = memref.get_global @x_values : memref<3xf32>
  %x_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.memcpy %x_all, %x_host : memref<3xf32>, memref<3xf32>
  %y_host = memref.get_global @y_values : memref<3xbf16>
  %y_all = gpu.alloc host_shared () : memref<3xbf16>
  gpu.memcpy %y_all, %y_host : memref<3xbf16>, memref<3xbf16>
  %out = gpu.alloc host_shared () : memref<6xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<3xf32>
    %zero = arith.constant 0.0 : f32
    %half_zero = arith.constant 0.0 : f16
    %below = arith.cmpf olt, %x, %zero : f32
    %narrow = arith.truncf %x : f32 to f16
    %part = arith.select %below, %half_zero, %narrow : f16
    %bits = arith.bitcast %part : f16 to i16
    memref.store %bits, %out[%i] : memref<6xi16>
    %y = memref.load %y_all[%i] : memref<3xbf16>
    %wide = arith.extf %y : bf16 to f32
    %whole = arith.fptosi %wide : f32 to i16
    %later = arith.addi %i, %threads : index
    memref.store %whole, %out[%later] : memref<6xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<6xi16>
    vector.print %got : i16
  }
  return
}
