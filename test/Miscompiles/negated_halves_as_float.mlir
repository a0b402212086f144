// A pair of halves is negated, and its bits scale a pair of floats.
// SHOWS WITH: --chip=gfx942
memref.global "private" constant @a_values : memref<2xf16> = dense<[0.0, -2.0]>
memref.global "private" constant @b_values : memref<2xf32> = dense<[3.0, 5.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %a_host = memref.get_global @a_values : memref<2xf16>
  %a_all = gpu.alloc () : memref<2xf16>
  gpu.memcpy %a_all, %a_host : memref<2xf16>, memref<2xf16>
  %b_host = memref.get_global @b_values : memref<2xf32>
  %b_all = gpu.alloc () : memref<2xf32>
  gpu.memcpy %b_all, %b_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<1xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %halves = vector.load %a_all[%first] : memref<2xf16>, vector<2xf16>
    %negated = arith.negf %halves : vector<2xf16>
    %word = vector.bitcast %negated : vector<2xf16> to vector<1xf32>
    %scales = vector.broadcast %word : vector<1xf32> to vector<2xf32>
    %pair = vector.load %b_all[%first] : memref<2xf32>, vector<2xf32>
    %scaled = arith.mulf %pair, %scales : vector<2xf32>
    %r = vector.reduction <add>, %scaled : vector<2xf32> into f32
    memref.store %r, %out[%tx] : memref<1xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xf32>
    vector.print %got : f32
  }
  return
}
