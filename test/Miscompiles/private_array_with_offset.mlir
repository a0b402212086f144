// A private attribution whose layout has an offset.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @seven : memref<i32> = dense<7>
!own = memref<2xi32, strided<[1], offset: 2>, #gpu.address_space<private>>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
             private(%own : !own) {
    %seven_m = memref.get_global @seven : memref<i32>
    %seven = memref.load %seven_m[] : memref<i32>
    memref.store %seven, %own[%c1] : !own
    gpu.barrier
    %r = memref.load %own[%c1] : !own
    memref.store %r, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}
