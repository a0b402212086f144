// A workgroup attribution has a negative stride that stays within its elements.
!rev = memref<4xi32, strided<[-1], offset: 3>, #gpu.address_space<workgroup>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %c1, %nby = %c1, %nbz = %c1)
             threads(%tx, %ty, %tz) in (%ntx = %c4, %nty = %c1, %ntz = %c1) workgroup(%w : !rev) {
    %id = arith.index_cast %tx : index to i32
    memref.store %id, %w[%tx] : !rev
    gpu.barrier
    %x = memref.load %w[%c1] : !rev
    memref.store %x, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %v = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
