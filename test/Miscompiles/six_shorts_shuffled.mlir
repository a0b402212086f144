// One lane is used of a product with a shuffled vector of six i16.
memref.global "private" constant @x_values : memref<4x6xi16> =
  dense<[[1, 4, 7, 10, 13, 16], [19, 22, 25, 28, 31, 34], [37, 40, 43, 46, 49, 52], [55, 58, 61, 64, 67, 70]]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<4x6xi16>
  %x_all = gpu.alloc host_shared () : memref<4x6xi16>
  gpu.memcpy %x_all, %x_host : memref<4x6xi16>, memref<4x6xi16>
  %products = gpu.alloc host_shared () : memref<2xi16>
  %nibbles = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %j = arith.addi %i, %count : index
    %x = vector.load %x_all[%i, %first] : memref<4x6xi16>, vector<6xi16>
    %y = vector.load %x_all[%j, %first] : memref<4x6xi16>, vector<6xi16>
    %moved = vector.shuffle %x, %x [2, 2, 3, 3, 2, 2] : vector<6xi16>, vector<6xi16>
    %all = arith.muli %moved, %y : vector<6xi16>
    %product = vector.extract %all[4] : i16 from vector<6xi16>
    %second = vector.extract %y[1] : i16 from vector<6xi16>
    %low = arith.trunci %second : i16 to i4
    %nibble = arith.extui %low : i4 to i32
    memref.store %product, %products[%i] : memref<2xi16>
    memref.store %nibble, %nibbles[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %product = memref.load %products[%i] : memref<2xi16>
    vector.print %product : i16
    %nibble = memref.load %nibbles[%i] : memref<2xi32>
    vector.print %nibble : i32
  }
  return
}
