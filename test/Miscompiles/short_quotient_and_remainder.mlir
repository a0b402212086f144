// The quotient and the remainder of the same 16-bit operands.
// SHOWS WITH: --opt-level=0
memref.global "private" constant @a_values : memref<2xi16> = dense<[17, -17]>
memref.global "private" constant @b_values : memref<2xi16> = dense<[5, 5]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %a_host = memref.get_global @a_values : memref<2xi16>
  %a_all = gpu.alloc host_shared () : memref<2xi16>
  gpu.memcpy %a_all, %a_host : memref<2xi16>, memref<2xi16>
  %b_host = memref.get_global @b_values : memref<2xi16>
  %b_all = gpu.alloc host_shared () : memref<2xi16>
  gpu.memcpy %b_all, %b_host : memref<2xi16>, memref<2xi16>
  %out = gpu.alloc host_shared () : memref<2xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%i] : memref<2xi16>
    %b = memref.load %b_all[%i] : memref<2xi16>
    %q = arith.divsi %a, %b : i16
    %m = arith.remsi %a, %b : i16
    %r = arith.addi %q, %m : i16
    memref.store %r, %out[%i] : memref<2xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi16>
    vector.print %got : i16
  }
  return
}
