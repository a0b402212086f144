// An unsigned distance with its top bit set, as the magnitude of a wider difference.
// SHOWS WITH: --opt-level=0
memref.global "private" constant @input : memref<2x2xi64> = dense<[[17, 300], [4101, 70000]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %input = memref.get_global @input : memref<2x2xi64>
  %data = gpu.alloc host_shared () : memref<2x2xi64>
  memref.copy %input, %data : memref<2x2xi64> to memref<2x2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %x = vector.load %data[%tx, %c0] : memref<2x2xi64>, vector<2xi64>
    %top = arith.constant dense<-4611686018427387904> : vector<2xi64>
    %nibble = arith.constant dense<15> : vector<2xi64>
    %large = arith.ori %x, %top : vector<2xi64>
    %small = arith.andi %x, %nibble : vector<2xi64>
    %a = arith.extui %small : vector<2xi64> to vector<2xi128>
    %b = arith.extui %large : vector<2xi64> to vector<2xi128>
    %difference = arith.subi %a, %b : vector<2xi128>
    %magnitude = math.absi %difference : vector<2xi128>
    %y = arith.trunci %magnitude : vector<2xi128> to vector<2xi64>
    vector.store %y, %data[%tx, %c0] : memref<2x2xi64>, vector<2xi64>
    gpu.terminator
  }
  scf.for %i = %c0 to %c2 step %c1 {
    %got = vector.load %data[%i, %c0] : memref<2x2xi64>, vector<2xi64>
    vector.print %got : vector<2xi64>
    %x = vector.load %input[%i, %c0] : memref<2x2xi64>, vector<2xi64>
    %top = arith.constant dense<-4611686018427387904> : vector<2xi64>
    %nibble = arith.constant dense<15> : vector<2xi64>
    %large = arith.ori %x, %top : vector<2xi64>
    %small = arith.andi %x, %nibble : vector<2xi64>
    %a = arith.extui %small : vector<2xi64> to vector<2xi128>
    %b = arith.extui %large : vector<2xi64> to vector<2xi128>
    %difference = arith.subi %a, %b : vector<2xi128>
    %magnitude = math.absi %difference : vector<2xi128>
    %y = arith.trunci %magnitude : vector<2xi128> to vector<2xi64>
    vector.print %y : vector<2xi64>
  }
  return
}
