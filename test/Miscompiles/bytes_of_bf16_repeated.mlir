// The two bytes of a computed bf16 are shuffled into eight.
memref.global "private" constant @input : memref<2xf32> = dense<[1.5, -10.0]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %input = memref.get_global @input : memref<2xf32>
  %in = gpu.alloc host_shared () : memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2x8xi8>
  memref.copy %input, %in : memref<2xf32> to memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %x = memref.load %in[%tx] : memref<2xf32>
    %narrow = arith.truncf %x : f32 to bf16
    %lane = vector.from_elements %narrow : vector<1xbf16>
    %bytes = vector.bitcast %lane : vector<1xbf16> to vector<2xi8>
    %y = vector.shuffle %bytes, %bytes [1, 1, 1, 0, 1, 1, 0, 0] : vector<2xi8>, vector<2xi8>
    vector.store %y, %out[%tx, %c0] : memref<2x8xi8>, vector<8xi8>
    gpu.terminator
  }
  scf.for %i = %c0 to %c2 step %c1 {
    %got = vector.load %out[%i, %c0] : memref<2x8xi8>, vector<8xi8>
    vector.print %got : vector<8xi8>
  }
  return
}
