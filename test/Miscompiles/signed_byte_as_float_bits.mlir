// A negative byte, extended with its sign, has the bits of a NaN.
memref.global "private" constant @x_values : memref<4xi8> =
  dense<[1, -128, 2, 5]>
memref.global "private" constant @y_values : memref<2xf32> =
  dense<[3.0, 3.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<4xi8>
  %x_all = gpu.alloc host_shared () : memref<4xi8>
  gpu.memcpy %x_all, %x_host : memref<4xi8>, memref<4xi8>
  %y_host = memref.get_global @y_values : memref<2xf32>
  %y_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %y_all, %y_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %at = arith.addi %i, %i : index
    %bytes = vector.load %x_all[%at] : memref<4xi8>, vector<2xi8>
    %words = arith.extsi %bytes : vector<2xi8> to vector<2xi32>
    %floats = arith.bitcast %words : vector<2xi32> to vector<2xf32>
    %x = vector.extract %floats[1] : f32 from vector<2xf32>
    %y = memref.load %y_all[%i] : memref<2xf32>
    %is_less = arith.cmpf olt, %x, %y : f32
    %r = arith.extui %is_less : i1 to i32
    memref.store %r, %out[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
