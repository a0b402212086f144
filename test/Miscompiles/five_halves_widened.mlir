// Five f16 values are loaded as one vector, and widened.
memref.global "private" constant @x_values : memref<5xf16> = dense<[1.0, 2.0, 3.0, 4.0, 5.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 5 : index
  %x_host = memref.get_global @x_values : memref<5xf16>
  %x_all = gpu.alloc host_shared () : memref<5xf16>
  gpu.memcpy %x_all, %x_host : memref<5xf16>, memref<5xf16>
  %out = gpu.alloc host_shared () : memref<5xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %halves = vector.load %x_all[%first] : memref<5xf16>, vector<5xf16>
    %floats = arith.extf %halves : vector<5xf16> to vector<5xf32>
    %r = vector.reduction <add>, %floats : vector<5xf32> into f32
    memref.store %r, %out[%i] : memref<5xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<5xf32>
    vector.print %got : f32
  }
  return
}
