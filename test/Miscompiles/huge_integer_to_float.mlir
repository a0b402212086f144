// An i256 beyond the range of f32 is converted, which gives infinity.
memref.global "private" constant @values : memref<2xi64> = dense<[3, 200]>
func.func @work(%in: memref<2xi64>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %digits = memref.load %in[%c0] : memref<2xi64>
  %places = memref.load %in[%c1] : memref<2xi64>
  %x = arith.extui %digits : i64 to i256
  %by = arith.extui %places : i64 to i256
  %large = arith.shli %x, %by : i256
  %f = arith.sitofp %large : i256 to f32
  %r = arith.bitcast %f : f32 to i32
  memref.store %r, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<2xi64>
  %in = gpu.alloc host_shared () : memref<2xi64>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<2xi64>, memref<2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<2xi64>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<2xi64>, memref<2xi64>
  func.call @work(%in, %out) : (memref<2xi64>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
