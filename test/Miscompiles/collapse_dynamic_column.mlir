// A slice whose dynamic width turns out to be 1, collapsed into a column.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %io = gpu.alloc host_shared () : memref<6xindex>
  %io_k = arith.constant dense<[1, 10, 20, 30, 40, 50]> : vector<6xindex>
  vector.store %io_k, %io[%c0] : memref<6xindex>, vector<6xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %width = memref.load %io[%c0] : memref<6xindex>
    %grid = memref.expand_shape %io [[0, 1]] output_shape [2, 3] : memref<6xindex> into memref<2x3xindex>
    %slice = memref.subview %grid[0, 0] [2, %width] [1, 1] : memref<2x3xindex> to memref<2x?xindex, strided<[3, 1]>>
    %column = memref.collapse_shape %slice [[0, 1]] : memref<2x?xindex, strided<[3, 1]>> into memref<?xindex, strided<[?]>>
    %r = memref.load %column[%c1] : memref<?xindex, strided<[?]>>
    memref.store %r, %io[%c0] : memref<6xindex>
    gpu.terminator
  }
  %shown = vector.load %io[%c0] : memref<6xindex>, vector<1xindex>
  vector.print %shown : vector<1xindex>
  return
}
