// The unsigned distance of words whose order is known has its top bit set.
// SHOWS WITH: --opt-level=0
memref.global "private" constant @input : memref<2x2xi32> = dense<[[17, 300], [4101, 70000]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %input = memref.get_global @input : memref<2x2xi32>
  %data = gpu.alloc host_shared () : memref<2x2xi32>
  memref.copy %input, %data : memref<2x2xi32> to memref<2x2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %x = vector.load %data[%tx, %c0] : memref<2x2xi32>, vector<2xi32>
    %top = arith.constant dense<-1073741824> : vector<2xi32>
    %nibble = arith.constant dense<15> : vector<2xi32>
    %large = arith.ori %x, %top : vector<2xi32>
    %small = arith.andi %x, %nibble : vector<2xi32>
    %most = arith.maxui %large, %small : vector<2xi32>
    %least = arith.minui %large, %small : vector<2xi32>
    %y = arith.subi %most, %least : vector<2xi32>
    vector.store %y, %data[%tx, %c0] : memref<2x2xi32>, vector<2xi32>
    gpu.terminator
  }
  scf.for %i = %c0 to %c2 step %c1 {
    %got = vector.load %data[%i, %c0] : memref<2x2xi32>, vector<2xi32>
    vector.print %got : vector<2xi32>
    %x = vector.load %input[%i, %c0] : memref<2x2xi32>, vector<2xi32>
    %top = arith.constant dense<-1073741824> : vector<2xi32>
    %nibble = arith.constant dense<15> : vector<2xi32>
    %large = arith.ori %x, %top : vector<2xi32>
    %small = arith.andi %x, %nibble : vector<2xi32>
    %most = arith.maxui %large, %small : vector<2xi32>
    %least = arith.minui %large, %small : vector<2xi32>
    %y = arith.subi %most, %least : vector<2xi32>
    vector.print %y : vector<2xi32>
  }
  return
}
