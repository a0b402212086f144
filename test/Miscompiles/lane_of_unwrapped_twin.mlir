// A negative difference is also a lane of a vector difference that must not wrap.
memref.global "private" constant @values : memref<4xi32> = dense<[3, 9, 5, 1]>
func.func @work(%in: memref<4xi32>, %out: memref<3xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k31 = arith.constant 31 : i32
  %words = vector.load %in[%c0] : memref<4xi32>, vector<2xi32>
  %y = vector.load %in[%c2] : memref<4xi32>, vector<2xi32>
  %low = arith.constant dense<255> : vector<2xi32>
  %x = arith.andi %words, %low : vector<2xi32>
  %xs = vector.shuffle %x, %x [0, 0] : vector<2xi32>, vector<2xi32>
  %p = arith.subi %xs, %y overflow<nuw> : vector<2xi32>
  %fits = arith.cmpi uge, %xs, %y : vector<2xi32>
  %z = arith.constant dense<7> : vector<2xi32>
  %safe = arith.select %fits, %p, %z : vector<2xi1>, vector<2xi32>
  vector.store %safe, %out[%c0] : memref<3xi32>, vector<2xi32>
  %d = arith.subi %x, %y : vector<2xi32>
  %e = vector.extract %d[0] : i32 from vector<2xi32>
  %r = arith.shrsi %e, %k31 : i32
  memref.store %r, %out[%c2] : memref<3xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %values = memref.get_global @values : memref<4xi32>
  %in = gpu.alloc host_shared () : memref<4xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %in, %values : memref<4xi32>, memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<4xi32>, memref<3xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<4xi32>, memref<4xi32>
  func.call @work(%in, %out) : (memref<4xi32>, memref<3xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
