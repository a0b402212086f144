// The leading zeros of the lowest set bit of an i24 are xored with 23, unless it is zero.
memref.global "private" constant @values : memref<2xi32> = dense<[256, 0]>
func.func @work(%in: memref<2xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %word = memref.load %in[%c0] : memref<2xi32>
  %x = arith.trunci %word : i32 to i24
  %zero = arith.constant 0 : i24
  %top = arith.constant 23 : i24
  %width = arith.constant 24 : i24
  %negated = arith.subi %zero, %x : i24
  %lowest = arith.andi %negated, %x : i24
  %zeros = math.ctlz %lowest : i24
  %flipped = arith.xori %zeros, %top : i24
  %empty = arith.cmpi eq, %x, %zero : i24
  %r = arith.select %empty, %width, %flipped : i24
  %e = arith.extui %r : i24 to i32
  memref.store %e, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<2xi32>
  %in = gpu.alloc host_shared () : memref<2xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<2xi32>, memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<2xi32>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<2xi32>, memref<2xi32>
  func.call @work(%in, %out) : (memref<2xi32>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
