// A funnel shift joins zeros and a vector, with a count that is zero in one lane.
memref.global "private" constant @values : memref<2xi32> = dense<[77, -5]>
func.func @work(%in: memref<2xi32>, %out: memref<2xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %v = vector.load %in[%c0] : memref<2xi32>, vector<2xi32>
  %zeros = arith.constant dense<0> : vector<2xi32>
  %by = arith.constant dense<[0, 4]> : vector<2xi32>
  %r = llvm.intr.fshl(%zeros, %v, %by)
      : (vector<2xi32>, vector<2xi32>, vector<2xi32>) -> vector<2xi32>
  %threes = arith.constant dense<3> : vector<2xi32>
  %s = arith.addi %r, %threes : vector<2xi32>
  vector.store %s, %out[%c0] : memref<2xi32>, vector<2xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %values = memref.get_global @values : memref<2xi32>
  %in = gpu.alloc host_shared () : memref<2xi32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.memcpy %in, %values : memref<2xi32>, memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<2xi32>, memref<2xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<2xi32>, memref<2xi32>
  func.call @work(%in, %out) : (memref<2xi32>, memref<2xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
