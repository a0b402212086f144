// A gather with a mask of its own, under a vector.mask that keeps every lane.
memref.global "private" constant @table : memref<4xi32> = dense<[10, 20, 30, 40]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %table = memref.get_global @table : memref<4xi32>
    %own = vector.create_mask %tx : vector<3xi1>
    %outer = vector.create_mask %sx : vector<3xi1>
    %offsets = arith.constant dense<[3, 2, 1]> : vector<3xi32>
    %ones = arith.constant dense<1> : vector<3xi32>
    %v = vector.mask %outer {
      vector.gather %table[%c0][%offsets], %own, %ones : memref<4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
    } : vector<3xi1> -> vector<3xi32>
    %result = vector.reduction <add>, %v : vector<3xi32> into i32
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
