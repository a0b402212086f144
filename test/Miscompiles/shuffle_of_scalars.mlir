// Shuffles two 0-d vectors, one of them transposed.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %n = arith.index_cast %tx : index to i32
    %a = vector.broadcast %n : i32 to vector<i32>
    %b = arith.constant dense<7> : vector<i32>
    %same = vector.transpose %a, [] : vector<i32> to vector<i32>
    %both = vector.shuffle %b, %same [0, 1] : vector<i32>, vector<i32>
    %result = vector.extract %both[1] : i32 from vector<2xi32>
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
