// A shift register takes its feedback from a bit that is not its top one.
memref.global "private" constant @values : memref<2xi64> = dense<[2452925389, 1513931670]>
func.func @work(%in: memref<2xi64>, %out: memref<1xi64>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k8 = arith.constant 8 : i32
  %first = memref.load %in[%c0] : memref<2xi64>
  %second = memref.load %in[%c1] : memref<2xi64>
  %start = arith.trunci %first : i64 to i16
  %input = arith.trunci %second : i64 to i8
  %zero = arith.constant 0 : i8
  %unit = arith.constant 1 : i16
  %step = arith.constant 1 : i8
  %taps = arith.constant 4129 : i16
  %r:2 = scf.for %i = %k0 to %k8 step %k1 iter_args(%crc = %start, %data = %input) -> (i16, i8) : i32 {
    %x = arith.trunci %crc : i16 to i8
    %y = arith.ori %data, %data : i8
    %mixed = arith.xori %x, %y : i8
    %top = arith.cmpi slt, %mixed, %zero : i8
    %moved = arith.shli %crc, %unit : i16
    %reduced = arith.xori %moved, %taps : i16
    %next = arith.select %top, %reduced, %moved : i16
    %rest = arith.shli %data, %step : i8
    scf.yield %next, %rest : i16, i8
  }
  %e = arith.extui %r#0 : i16 to i64
  memref.store %e, %out[%c0] : memref<1xi64>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<2xi64>
  %in = gpu.alloc host_shared () : memref<2xi64>
  %out = gpu.alloc host_shared () : memref<1xi64>
  gpu.memcpy %in, %values : memref<2xi64>, memref<2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<2xi64>, memref<1xi64>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi64>
    vector.print %got : i64
  }
  gpu.memcpy %in, %values : memref<2xi64>, memref<2xi64>
  func.call @work(%in, %out) : (memref<2xi64>, memref<1xi64>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi64>
    vector.print %got : i64
  }
  return
}
