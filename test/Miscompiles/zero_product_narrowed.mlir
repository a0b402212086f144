// -1 * 0 is -0, also when it is stored as f16.
memref.global "private" constant @a_values : memref<2xf32> = dense<[-1.0, 1.0]>
memref.global "private" constant @b_values : memref<2xf32> = dense<[0.0, 0.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %a_host = memref.get_global @a_values : memref<2xf32>
  %a_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %a_all, %a_host : memref<2xf32>, memref<2xf32>
  %b_host = memref.get_global @b_values : memref<2xf32>
  %b_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %b_all, %b_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%i] : memref<2xf32>
    %b = memref.load %b_all[%i] : memref<2xf32>
    %p = arith.mulf %a, %b : f32
    %h = arith.truncf %p : f32 to f16
    %r = arith.bitcast %h : f16 to i16
    memref.store %r, %out[%i] : memref<2xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi16>
    vector.print %got : i16
  }
  return
}
