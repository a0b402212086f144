// `x one 100 ? y : 100` is 100 for a NaN.
memref.global "private" constant @x_values : memref<3xf32> = dense<[0x7FC00000, 100.0, 1.0]>
memref.global "private" constant @y_values : memref<3xf32> = dense<[7.0, 7.0, 7.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %x_host = memref.get_global @x_values : memref<3xf32>
  %x_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.memcpy %x_all, %x_host : memref<3xf32>, memref<3xf32>
  %y_host = memref.get_global @y_values : memref<3xf32>
  %y_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.memcpy %y_all, %y_host : memref<3xf32>, memref<3xf32>
  %out = gpu.alloc host_shared () : memref<3xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<3xf32>
    %y = memref.load %y_all[%i] : memref<3xf32>
    %k = arith.constant 100.0 : f32
    %differs = arith.cmpf one, %x, %k : f32
    %r = arith.select %differs, %y, %k : f32
    memref.store %r, %out[%i] : memref<3xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xf32>
    vector.print %got : f32
  }
  return
}
