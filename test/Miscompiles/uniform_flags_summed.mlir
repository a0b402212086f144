// 10 - ((a < 6) xor (b != a)) on uniform bytes, in a wave that is not full.
memref.global "private" constant @as : memref<4xi16> = dense<[1, 2, 9, 9]>
memref.global "private" constant @bs : memref<4xi8> = dense<[0, 2, 9, 0]>
memref.global "private" constant @tens : memref<4xi32> = dense<[10, 10, 10, 10]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %as = memref.get_global @as : memref<4xi16>
  %bs = memref.get_global @bs : memref<4xi8>
  %tens = memref.get_global @tens : memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %wide = vector.load %as[%first] : memref<4xi16>, vector<4xi16>
    %b = vector.load %bs[%first] : memref<4xi8>, vector<4xi8>
    %ten = vector.load %tens[%first] : memref<4xi32>, vector<4xi32>
    %a = arith.trunci %wide : vector<4xi16> to vector<4xi8>
    %six = arith.constant dense<6> : vector<4xi8>
    %less = arith.cmpi slt, %a, %six : vector<4xi8>
    %differs = arith.cmpi ne, %b, %a : vector<4xi8>
    %either = arith.xori %less, %differs : vector<4xi1>
    %minus = arith.extsi %either : vector<4xi1> to vector<4xi32>
    %sums = arith.addi %ten, %minus : vector<4xi32>
    vector.store %sums, %out[%first] : memref<4xi32>, vector<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
