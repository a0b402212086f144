// Packs four-bit values into a buffer with a vector store, and reads single ones back.
func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %packed = gpu.alloc () : memref<8xi4>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %four, %nty = %one, %ntz = %one) {
    %values = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 0]> : vector<8xi4>
    vector.store %values, %packed[%zero] : memref<8xi4>, vector<8xi4>
    gpu.barrier
    %x = memref.load %packed[%tx] : memref<8xi4>
    %y = arith.extui %x : i4 to i32
    memref.store %y, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %zero to %four step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
