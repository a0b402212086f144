// Loads a tile, changes one element and sums it.
memref.global "private" constant @table : memref<1x4xi32> = dense<[[1, 20, 300, 4000]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %table = memref.get_global @table : memref<1x4xi32>
    %tile = vector.load %table[%c0, %c0] : memref<1x4xi32>, vector<1x4xi32>
    %n = arith.index_cast %tx : index to i32
    %changed = vector.insert %n, %tile[0, 0] : i32 into vector<1x4xi32>
    %copy = memref.alloca() : memref<1x4xi32>
    vector.store %changed, %copy[%c0, %c0] : memref<1x4xi32>, vector<1x4xi32>
    %row = memref.collapse_shape %copy [[0, 1]] : memref<1x4xi32> into memref<4xi32>
    %flat = vector.load %row[%c0] : memref<4xi32>, vector<4xi32>
    %result = vector.reduction <add>, %flat : vector<4xi32> into i32
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
