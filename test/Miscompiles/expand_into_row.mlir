// An expanding load into a vector of two dimensions.
memref.global @m : memref<2xi32> = dense<[5, 6]>
memref.global @mask : memref<1x2xi1> = dense<[[false, true]]>
memref.global @nines : memref<1x2xi32> = dense<9>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<vector<1x2xi32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %m = memref.get_global @m : memref<2xi32>
    %mask_m = memref.get_global @mask : memref<1x2xi1>
    %mask = vector.load %mask_m[%c0, %c0] : memref<1x2xi1>, vector<1x2xi1>
    %nines_m = memref.get_global @nines : memref<1x2xi32>
    %nines = vector.load %nines_m[%c0, %c0] : memref<1x2xi32>, vector<1x2xi32>
    %r = vector.expandload %m[%c0], %mask, %nines : memref<2xi32>, vector<1x2xi1>, vector<1x2xi32>
        into vector<1x2xi32>
    memref.store %r, %out[] : memref<vector<1x2xi32>>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<vector<1x2xi32>>
  vector.print %result : vector<1x2xi32>
  return
}
