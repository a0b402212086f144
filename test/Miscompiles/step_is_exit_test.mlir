// A loop steps by the result of its own exit test, and sums a value on each turn but the last.
memref.global "private" constant @values : memref<2xi32> = dense<[127, 3]>
func.func @work(%in: memref<2xi32>, %out: memref<2xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %b0 = arith.constant 0 : i8
  %word = memref.load %in[%c0] : memref<2xi32>
  %limit = arith.trunci %word : i32 to i8
  %each = memref.load %in[%c1] : memref<2xi32>
  %r:2 = scf.while (%i = %b0, %sum = %k0) : (i8, i32) -> (i8, i32) {
    %more = arith.cmpi ult, %i, %limit : i8
    %term = arith.select %more, %each, %k0 : i32
    %total = arith.addi %term, %sum : i32
    %step = arith.extui %more : i1 to i8
    %next = arith.addi %i, %step : i8
    scf.condition(%more) %next, %total : i8, i32
  } do {
  ^bb0(%i: i8, %sum: i32):
    scf.yield %i, %sum : i8, i32
  }
  %e = arith.extui %r#0 : i8 to i32
  memref.store %e, %out[%c0] : memref<2xi32>
  memref.store %r#1, %out[%c1] : memref<2xi32>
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
