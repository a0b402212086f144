// One dimension expanded into two of dynamic size.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %io = gpu.alloc host_shared () : memref<6xindex>
  %io_k = arith.constant dense<[2, 3, 10, 20, 30, 40]> : vector<6xindex>
  vector.store %io_k, %io[%c0] : memref<6xindex>, vector<6xindex>
  %all = memref.cast %io : memref<6xindex> to memref<?xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %rows = memref.load %io[%c0] : memref<6xindex>
    %columns = memref.load %io[%c1] : memref<6xindex>
    %grid = memref.expand_shape %all [[0, 1]] output_shape [%rows, %columns] : memref<?xindex> into memref<?x?xindex>
    %r = memref.load %grid[%c1, %c1] : memref<?x?xindex>
    memref.store %r, %io[%c0] : memref<6xindex>
    gpu.terminator
  }
  %shown = vector.load %io[%c0] : memref<6xindex>, vector<1xindex>
  vector.print %shown : vector<1xindex>
  return
}
