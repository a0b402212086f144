// A sum that wraps is put in a vector, to which zero is added without wrapping.
memref.global "private" constant @values : memref<1xi32> = dense<[-1]>
func.func @work(%in: memref<1xi32>, %out: memref<3xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %x = memref.load %in[%c0] : memref<1xi32>
  %y = arith.addi %x, %k1 : i32
  %z = arith.constant dense<0> : vector<2xi32>
  %o = arith.constant dense<[0, 5]> : vector<2xi32>
  %v = vector.insert %y, %z[0] : i32 into vector<2xi32>
  %s = arith.addi %v, %o overflow<nuw> : vector<2xi32>
  vector.store %s, %out[%c0] : memref<3xi32>, vector<2xi32>
  %e = arith.cmpi eq, %y, %k0 : i32
  %r = arith.extui %e : i1 to i32
  memref.store %r, %out[%c2] : memref<3xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %values = memref.get_global @values : memref<1xi32>
  %in = gpu.alloc host_shared () : memref<1xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %in, %values : memref<1xi32>, memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<1xi32>, memref<3xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<1xi32>, memref<1xi32>
  func.call @work(%in, %out) : (memref<1xi32>, memref<3xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
