// Lanes are summed by shuffles, which count the middle lane twice.
memref.global "private" constant @values : memref<3xi32> = dense<[1, 10, 100]>
func.func @work(%in: memref<3xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %v = vector.load %in[%c0] : memref<3xi32>, vector<3xi32>
  %s = vector.shuffle %v, %v [1, 2, -1] : vector<3xi32>, vector<3xi32>
  %a = arith.addi %v, %s : vector<3xi32>
  %t = vector.shuffle %a, %a [1, -1, -1] : vector<3xi32>, vector<3xi32>
  %b = arith.addi %a, %t : vector<3xi32>
  %r = vector.extract %b[0] : i32 from vector<3xi32>
  memref.store %r, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<3xi32>
  %in = gpu.alloc host_shared () : memref<3xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<3xi32>, memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<3xi32>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<3xi32>, memref<3xi32>
  func.call @work(%in, %out) : (memref<3xi32>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
