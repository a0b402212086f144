// The leading zeros of a byte, or -1 if it is zero.
memref.global "private" constant @xs : memref<2xi8> = dense<[0, 3]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %xs = memref.get_global @xs : memref<2xi8>
  %out = gpu.alloc host_shared () : memref<2xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %xs[%i] : memref<2xi8>
    %zero = arith.constant 0 : i8
    %none = arith.constant -1 : i8
    %is_zero = arith.cmpi eq, %x, %zero : i8
    %zeros = math.ctlz %x : i8
    %r = arith.select %is_zero, %none, %zeros : i8
    memref.store %r, %out[%i] : memref<2xi8>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi8>
    vector.print %got : i8
  }
  return
}
