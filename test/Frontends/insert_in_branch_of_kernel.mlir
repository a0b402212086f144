// A thread changes its private tensor once, under an affine.if, and reads it there.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %c1, %nby = %c1, %nbz = %c1)
             threads(%tx, %ty, %tz) in (%ntx = %c4, %nty = %c1, %ntz = %c1) {
    %m = memref.alloca() : memref<4xi32>
    %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
    affine.if affine_set<()[s] : (s - 1 >= 0)>()[%c4] {
      %id = arith.index_cast %tx : index to i32
      %f = tensor.insert %id into %t[%tx] : tensor<4xi32>
      %x = tensor.extract %f[%tx] : tensor<4xi32>
      memref.store %x, %out[%tx] : memref<4xi32>
    }
    gpu.terminator
  }
  %v = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
