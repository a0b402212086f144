// A pair of -0 and 1 as bf16, read as one word.
// SHOWS WITH: --chip=gfx1201
memref.global "private" constant @x_values : memref<2xbf16> = dense<[1.0, 1.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xbf16>
  %x_all = gpu.alloc host_shared () : memref<2xbf16>
  gpu.memcpy %x_all, %x_host : memref<2xbf16>, memref<2xbf16>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<2xbf16>
    %zero = arith.constant -0.0 : bf16
    %pair = vector.from_elements %zero, %x : vector<2xbf16>
    %word = vector.bitcast %pair : vector<2xbf16> to vector<1xi32>
    %r = vector.extract %word[0] : i32 from vector<1xi32>
    memref.store %r, %out[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
