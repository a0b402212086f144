// Two upper limits are applied to a buffer in turn, and the second replaces a NaN.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %io = gpu.alloc host_shared () : memref<2xf32>
  %io_k = arith.constant dense<[0x7FC00000, -3.0]> : vector<2xf32>
  vector.store %io_k, %io[%c0] : memref<2xf32>, vector<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%i, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %six = arith.constant 6.0 : f32
    %x = memref.load %io[%i] : memref<2xf32>
    %is_large = arith.cmpf ogt, %x, %six : f32
    %first = arith.select %is_large, %six, %x : f32
    memref.store %first, %io[%i] : memref<2xf32>
    %y = memref.load %io[%i] : memref<2xf32>
    %is_small = arith.cmpf olt, %y, %six : f32
    %second = arith.select %is_small, %y, %six : f32
    memref.store %second, %io[%i] : memref<2xf32>
    gpu.terminator
  }
  %shown = vector.load %io[%c0] : memref<2xf32>, vector<2xf32>
  vector.print %shown : vector<2xf32>
  return
}
