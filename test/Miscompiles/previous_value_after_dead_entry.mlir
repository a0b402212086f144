// A loop with a second entry, which is never taken, gives the value that it had one turn before its last.
// SHOWS WITH: -O2
memref.global "private" constant @values : memref<16xi32> = dense<[5, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]>
func.func @work(%in: memref<16xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  %c10 = arith.constant 10 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k100 = arith.constant 100 : i32
  %start = memref.load %in[%c0] : memref<16xi32>
  %turns = memref.load %in[%c1] : memref<16xi32>
  memref.store %k1, %in[%c2] : memref<16xi32>
  memref.store %start, %in[%c3] : memref<16xi32>
  memref.store %start, %in[%c4] : memref<16xi32>
  memref.store %start, %in[%c5] : memref<16xi32>
  memref.store %start, %in[%c6] : memref<16xi32>
  memref.store %start, %in[%c7] : memref<16xi32>
  memref.store %start, %in[%c8] : memref<16xi32>
  memref.store %start, %in[%c9] : memref<16xi32>
  %flag = memref.load %in[%c2] : memref<16xi32>
  %resume = arith.cmpi eq, %flag, %k0 : i32
  %any = arith.cmpi sgt, %turns, %k0 : i32
  cf.cond_br %resume, ^body(%start : i32), ^test(%k0, %start, %any : i32, i32, i1)
^body(%x: i32):
  %next = arith.muli %x, %turns : i32
  memref.store %next, %in[%c10] : memref<16xi32>
  %again = arith.cmpi slt, %next, %k100 : i32
  cf.br ^test(%x, %next, %again : i32, i32, i1)
^test(%previous: i32, %current: i32, %more: i1):
  cf.cond_br %more, ^body(%current : i32), ^done
^done:
  memref.store %previous, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<16xi32>
  %in = gpu.alloc host_shared () : memref<16xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<16xi32>, memref<16xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<16xi32>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<16xi32>, memref<16xi32>
  func.call @work(%in, %out) : (memref<16xi32>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
