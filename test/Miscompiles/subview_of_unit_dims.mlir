// A subview drops one dimension of size 1, and keeps another that has a step.
memref.global "private" constant @table : memref<2x2x4xi32> =
    dense<[[[1, 2, 3, 4], [5, 6, 7, 8]], [[9, 10, 11, 12], [13, 14, 15, 16]]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %table = memref.get_global @table : memref<2x2x4xi32>
    %row = memref.subview %table[1, 1, 0] [1, 1, 4] [1, 2, 1]
        : memref<2x2x4xi32> to memref<1x4xi32, strided<[8, 1], offset: 12>>
    %one = memref.subview %row[0, %tx] [1, 1] [1, 2]
        : memref<1x4xi32, strided<[8, 1], offset: 12>> to memref<1xi32, strided<[2], offset: ?>>
    %result = memref.load %one[%c0] : memref<1xi32, strided<[2], offset: ?>>
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
