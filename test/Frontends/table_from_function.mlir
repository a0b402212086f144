// A kernel reads a constant table that a function returns.
func.func @table() -> tensor<4xi32> {
  %k = arith.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
  return %k : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %c1, %nby = %c1, %nbz = %c1)
             threads(%tx, %ty, %tz) in (%ntx = %c4, %nty = %c1, %ntz = %c1) {
    %t = func.call @table() : () -> tensor<4xi32>
    %x = tensor.extract %t[%tx] : tensor<4xi32>
    memref.store %x, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %v = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
