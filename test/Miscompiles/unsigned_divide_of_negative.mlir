// A sign-extended i16 divided as an unsigned i32.
// SHOWS WITH: --opt-level=0
memref.global "private" constant @a_values : memref<4xi16> = dense<[-1, -300, -32768, 500]>
memref.global "private" constant @b_values : memref<4xi16> = dense<[1, 7, -2, 9]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xi16>
  %a_all = gpu.alloc () : memref<4xi16>
  gpu.memcpy %a_all, %a_host : memref<4xi16>, memref<4xi16>
  %b_host = memref.get_global @b_values : memref<4xi16>
  %b_all = gpu.alloc () : memref<4xi16>
  gpu.memcpy %b_all, %b_host : memref<4xi16>, memref<4xi16>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xi16>
    %b = memref.load %b_all[%tx] : memref<4xi16>
    %x = arith.extsi %a : i16 to i32
    %y = arith.extsi %b : i16 to i32
    %r = arith.divui %x, %y : i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
