// Two masks that overlap are joined and put in a vector, whose lane then gains zero.
// SHOWS WITH: -O2
memref.global "private" constant @values : memref<2xi32> = dense<[48, 80]>
func.func @work(%in: memref<2xi32>, %out: memref<3xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k4 = arith.constant 4 : i32
  %k48 = arith.constant 48 : i32
  %a = memref.load %in[%c0] : memref<2xi32>
  %b = memref.load %in[%c1] : memref<2xi32>
  %left = arith.shli %a, %k4 : i32
  %right = arith.muli %b, %k48 : i32
  %joined = arith.ori %left, %right : i32
  %zeros = arith.constant dense<0> : vector<2xi32>
  %offsets = arith.constant dense<[0, 5]> : vector<2xi32>
  %v = vector.insert %joined, %zeros[0] : i32 into vector<2xi32>
  %sum = arith.addi %v, %offsets : vector<2xi32>
  vector.store %sum, %out[%c0] : memref<3xi32>, vector<2xi32>
  %r = arith.addi %joined, %a : i32
  memref.store %r, %out[%c2] : memref<3xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %values = memref.get_global @values : memref<2xi32>
  %in = gpu.alloc host_shared () : memref<2xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %in, %values : memref<2xi32>, memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<2xi32>, memref<3xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<2xi32>, memref<2xi32>
  func.call @work(%in, %out) : (memref<2xi32>, memref<3xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
