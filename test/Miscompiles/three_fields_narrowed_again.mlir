// Three i24 are cut to i16 and widened, which becomes an extension of the i24.
memref.global "private" constant @input : memref<2x3xi32> = dense<[[3, 200, 4097], [-5, 70000, 181]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %input = memref.get_global @input : memref<2x3xi32>
  %data = gpu.alloc host_shared () : memref<2x3xi32>
  memref.copy %input, %data : memref<2x3xi32> to memref<2x3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %x = vector.load %data[%tx, %c0] : memref<2x3xi32>, vector<3xi32>
    %field = arith.trunci %x : vector<3xi32> to vector<3xi24>
    %square = arith.muli %field, %field : vector<3xi24>
    %short = arith.trunci %square : vector<3xi24> to vector<3xi16>
    %a = arith.extsi %short : vector<3xi16> to vector<3xi32>
    %b = arith.extsi %square : vector<3xi24> to vector<3xi32>
    %y = arith.muli %a, %b : vector<3xi32>
    vector.store %y, %data[%tx, %c0] : memref<2x3xi32>, vector<3xi32>
    gpu.terminator
  }
  scf.for %i = %c0 to %c2 step %c1 {
    %got = vector.load %data[%i, %c0] : memref<2x3xi32>, vector<3xi32>
    vector.print %got : vector<3xi32>
    %x = vector.load %input[%i, %c0] : memref<2x3xi32>, vector<3xi32>
    %field = arith.trunci %x : vector<3xi32> to vector<3xi24>
    %square = arith.muli %field, %field : vector<3xi24>
    %short = arith.trunci %square : vector<3xi24> to vector<3xi16>
    %a = arith.extsi %short : vector<3xi16> to vector<3xi32>
    %b = arith.extsi %square : vector<3xi24> to vector<3xi32>
    %y = arith.muli %a, %b : vector<3xi32>
    vector.print %y : vector<3xi32>
  }
  return
}
