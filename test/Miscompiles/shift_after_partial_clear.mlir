// The first 64 bytes of a buffer are cleared, and then 64 bytes are moved down by eight.
// SHOWS WITH: -O2
memref.global "private" constant @values : memref<100xi8> = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100]>
func.func @work(%in: memref<100xi8>, %out: memref<1xi8>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c60 = arith.constant 60 : index
  %c64 = arith.constant 64 : index
  %b0 = arith.constant 0 : i8
  scf.for %i = %c0 to %c64 step %c1 {
    memref.store %b0, %in[%i] : memref<100xi8>
  }
  scf.for %i = %c0 to %c64 step %c1 {
    %from = arith.addi %i, %c8 : index
    %x = memref.load %in[%from] : memref<100xi8>
    memref.store %x, %in[%i] : memref<100xi8>
  }
  %r = memref.load %in[%c0] : memref<100xi8>
  %j = arith.index_castui %r : i8 to index
  %at = arith.addi %j, %c60 : index
  %got = memref.load %in[%at] : memref<100xi8>
  memref.store %got, %out[%c0] : memref<1xi8>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<100xi8>
  %in = gpu.alloc host_shared () : memref<100xi8>
  %out = gpu.alloc host_shared () : memref<1xi8>
  gpu.memcpy %in, %values : memref<100xi8>, memref<100xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<100xi8>, memref<1xi8>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi8>
    vector.print %got : i8
  }
  gpu.memcpy %in, %values : memref<100xi8>, memref<100xi8>
  func.call @work(%in, %out) : (memref<100xi8>, memref<1xi8>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi8>
    vector.print %got : i8
  }
  return
}
