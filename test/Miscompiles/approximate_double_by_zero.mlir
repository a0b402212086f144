// An f64 division that may be approximate, by zero and by infinity.
memref.global "private" constant @a_values : memref<3xf64> = dense<[1.0, 1.0, -3.0]>
memref.global "private" constant @b_values : memref<3xf64> = dense<[0.0, 0x7FF0000000000000, 2.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %a_host = memref.get_global @a_values : memref<3xf64>
  %a_all = gpu.alloc () : memref<3xf64>
  gpu.memcpy %a_all, %a_host : memref<3xf64>, memref<3xf64>
  %b_host = memref.get_global @b_values : memref<3xf64>
  %b_all = gpu.alloc () : memref<3xf64>
  gpu.memcpy %b_all, %b_host : memref<3xf64>, memref<3xf64>
  %out = gpu.alloc host_shared () : memref<3xf64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<3xf64>
    %b = memref.load %b_all[%tx] : memref<3xf64>
    %r = arith.divf %a, %b fastmath<afn> : f64
    memref.store %r, %out[%tx] : memref<3xf64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xf64>
    vector.print %got : f64
  }
  return
}
