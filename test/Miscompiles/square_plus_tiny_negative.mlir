// A square plus a tiny negative number underflows to -0, and adding +0 then gives +0.
memref.global "private" constant @values : memref<2xi32> = dense<[438304768, -2147483647]>
func.func @work(%in: memref<2xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %xbits = memref.load %in[%c0] : memref<2xi32>
  %ybits = memref.load %in[%c1] : memref<2xi32>
  %x = arith.bitcast %xbits : i32 to f32
  %y = arith.bitcast %ybits : i32 to f32
  %sum = math.fma %x, %x, %y : f32
  %zero = arith.constant 0.0 : f32
  %plain = arith.addf %sum, %zero : f32
  %r = arith.bitcast %plain : f32 to i32
  memref.store %r, %out[%c0] : memref<1xi32>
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
