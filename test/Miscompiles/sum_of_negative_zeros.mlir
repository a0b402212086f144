// -0 + -0 is -0, with a mask too.
memref.global "private" constant @x_values : memref<3xf32> = dense<[-0.0, -0.0, 5.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<3xf32>
  %x_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.memcpy %x_all, %x_host : memref<3xf32>, memref<3xf32>
  %out = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %pair = vector.load %x_all[%i] : memref<3xf32>, vector<2xf32>
    %sum = vector.reduction <add>, %pair : vector<2xf32> into f32
    memref.store %sum, %out[%first] : memref<2xf32>
    %all = vector.load %x_all[%i] : memref<3xf32>, vector<3xf32>
    %mask = vector.constant_mask [2] : vector<3xi1>
    %part = vector.mask %mask {
      vector.reduction <add>, %all : vector<3xf32> into f32
    } : vector<3xi1> -> f32
    memref.store %part, %out[%one] : memref<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xf32>
    vector.print %got : f32
  }
  return
}
