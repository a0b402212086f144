// Scales that are broadcast along the rows, so that each column has its own.
// SHOWS WITH: --chip=gfx950
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %io = gpu.alloc host_shared () : memref<4xf32>
  %io_k = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
  vector.store %io_k, %io[%c0] : memref<4xf32>, vector<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = vector.load %io[%c0] : memref<4xf32>, vector<4xf32>
    %s = vector.load %io[%c0] : memref<4xf32>, vector<2xf32>
    %e = arith.truncf %s : vector<2xf32> to vector<2xf8E8M0FNU>
    %q = arith.truncf %x : vector<4xf32> to vector<4xf8E4M3FN>
    %tile = vector.shape_cast %q : vector<4xf8E4M3FN> to vector<2x2xf8E4M3FN>
    %scales = vector.broadcast %e : vector<2xf8E8M0FNU> to vector<2x2xf8E8M0FNU>
    %r = arith.scaling_extf %tile, %scales : vector<2x2xf8E4M3FN>, vector<2x2xf8E8M0FNU> to vector<2x2xf32>
    %flat = vector.shape_cast %r : vector<2x2xf32> to vector<4xf32>
    vector.store %flat, %io[%c0] : memref<4xf32>, vector<4xf32>
    gpu.terminator
  }
  %shown = vector.load %io[%c0] : memref<4xf32>, vector<4xf32>
  vector.print %shown : vector<4xf32>
  return
}
