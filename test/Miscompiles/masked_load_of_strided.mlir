// Sums the first N of every other element.
memref.global "private" constant @table : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %table = memref.get_global @table : memref<8xi32>
    %even = memref.subview %table[1] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2], offset: 1>>
    %mask = vector.create_mask %tx : vector<4xi1>
    %zeros = arith.constant dense<0> : vector<4xi32>
    %v = vector.maskedload %even[%c0], %mask, %zeros
        : memref<4xi32, strided<[2], offset: 1>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    %result = vector.reduction <add>, %v : vector<4xi32> into i32
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
