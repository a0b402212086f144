// Two bits pick one of three lanes of a loaded vector.
memref.global "private" constant @values : memref<8xi32> = dense<[2, 11, 13, 17, 19, 23, 29, 31]>
func.func @work(%in: memref<8xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %key = memref.load %in[%c0] : memref<8xi32>
  %bits = arith.trunci %key : i32 to i2
  %fr = llvm.freeze %bits : i2
  %top = arith.constant 2 : i2
  %lane = arith.minui %fr, %top : i2
  %v = vector.load %in[%c4] : memref<8xi32>, vector<3xi32>
  %r = llvm.extractelement %v[%lane : i2] : vector<3xi32>
  memref.store %r, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<8xi32>
  %in = gpu.alloc host_shared () : memref<8xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<8xi32>, memref<8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<8xi32>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<8xi32>, memref<8xi32>
  func.call @work(%in, %out) : (memref<8xi32>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
