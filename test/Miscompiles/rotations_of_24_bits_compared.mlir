// Two 24-bit values are rotated by different amounts and compared.
memref.global "private" constant @values : memref<4xi32> = dense<[1193046, 3429906, 0, 16]>
func.func @work(%in: memref<4xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %x_word = memref.load %in[%c0] : memref<4xi32>
  %x = arith.trunci %x_word : i32 to i24
  %y_word = memref.load %in[%c1] : memref<4xi32>
  %y = arith.trunci %y_word : i32 to i24
  %m_word = memref.load %in[%c2] : memref<4xi32>
  %m = arith.trunci %m_word : i32 to i24
  %n_word = memref.load %in[%c3] : memref<4xi32>
  %n = arith.trunci %n_word : i32 to i24
  %p = llvm.intr.fshl(%x, %x, %m) : (i24, i24, i24) -> i24
  %q = llvm.intr.fshl(%y, %y, %n) : (i24, i24, i24) -> i24
  %same = arith.cmpi eq, %p, %q : i24
  %r = arith.extui %same : i1 to i32
  memref.store %r, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<4xi32>
  %in = gpu.alloc host_shared () : memref<4xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<4xi32>, memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<4xi32>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<4xi32>, memref<4xi32>
  func.call @work(%in, %out) : (memref<4xi32>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
