// 100000 overflows f16, and the fractional part of infinity is NaN.
memref.global "private" constant @xs : memref<2xi32> = dense<[3, 100000]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %xs = memref.get_global @xs : memref<2xi32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %xs[%i] : memref<2xi32>
    %half = arith.sitofp %x : i32 to f16
    %wide = arith.extf %half : f16 to f32
    %floor = math.floor %wide : f32
    %rest = arith.subf %wide, %floor : f32
    %below_one = arith.constant 0x3F7FFFFF : f32
    %fraction = arith.minimumf %rest, %below_one : f32
    %is_nan = arith.cmpf uno, %fraction, %fraction : f32
    %r = arith.extui %is_nan : i1 to i32
    memref.store %r, %out[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
