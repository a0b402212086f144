// A workgroup attribution whose rows are padded, next to another one.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @seven : memref<i32> = dense<7>
memref.global @ones : memref<16xi32> = dense<1>
memref.global @at : memref<index> = dense<0>
!tile = memref<2x2xi32, strided<[8, 1]>, #gpu.address_space<workgroup>>
!other = memref<16xi32, #gpu.address_space<workgroup>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
             workgroup(%tile : !tile, %other : !other) {
    %seven_m = memref.get_global @seven : memref<i32>
    %seven = memref.load %seven_m[] : memref<i32>
    %ones_m = memref.get_global @ones : memref<16xi32>
    %ones = vector.load %ones_m[%c0] : memref<16xi32>, vector<16xi32>
    %at_m = memref.get_global @at : memref<index>
    %at = memref.load %at_m[] : memref<index>
    memref.store %seven, %tile[%c1, %c1] : !tile
    vector.store %ones, %other[%at] : !other, vector<16xi32>
    gpu.barrier
    %a = memref.load %tile[%c1, %c1] : !tile
    %b = memref.load %other[%at] : !other
    %r = arith.addi %a, %b : i32
    memref.store %r, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}
