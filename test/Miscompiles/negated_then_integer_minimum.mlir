// The bits of negated floats are compared as integers.
memref.global "private" constant @x_values : memref<16xbf16> =
  dense<[1.0, -2.0, 3.0, -4.0, 0.5, -0.25, 8.0, -16.0, 1.0, -2.0, 3.0, -4.0, 0.5, -0.25, 8.0, -16.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 16 : index
  %x_host = memref.get_global @x_values : memref<16xbf16>
  %x_all = gpu.alloc host_shared () : memref<16xbf16>
  gpu.memcpy %x_all, %x_host : memref<16xbf16>, memref<16xbf16>
  %out = gpu.alloc host_shared () : memref<16xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %lanes = arith.constant 8 : index
    %at = arith.muli %i, %lanes : index
    %x = vector.load %x_all[%at] : memref<16xbf16>, vector<8xbf16>
    %negated = arith.negf %x : vector<8xbf16>
    %bits = arith.bitcast %negated : vector<8xbf16> to vector<8xi16>
    %limits = arith.constant dense<[3, 32767, -4, -2, 1, 32767, 0, -255]> : vector<8xi16>
    %r = arith.minsi %bits, %limits : vector<8xi16>
    vector.store %r, %out[%at] : memref<16xi16>, vector<8xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<16xi16>
    vector.print %got : i16
  }
  return
}
