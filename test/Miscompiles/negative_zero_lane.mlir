// Shuffles a constant -0 beside a loaded bf16.
// SHOWS WITH: --chip=gfx1201
memref.global "private" constant @xs : memref<3xbf16> = dense<[1.0, 2.0, 3.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %count = arith.constant 3 : index
  %xs = memref.get_global @xs : memref<3xbf16>
  %out = gpu.alloc host_shared () : memref<2x3xbf16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %two, %nty = %one, %ntz = %one) {
    %x = vector.load %xs[%i] : memref<3xbf16>, vector<2xbf16>
    %constants = arith.constant dense<[-0.0, 0.75]> : vector<2xbf16>
    %mixed = vector.shuffle %x, %constants [2, 1, 2] : vector<2xbf16>, vector<2xbf16>
    vector.store %mixed, %out[%i, %first] : memref<2x3xbf16>, vector<3xbf16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%first, %i] : memref<2x3xbf16>
    %wide = arith.extf %got : bf16 to f32
    vector.print %wide : f32
  }
  return
}
