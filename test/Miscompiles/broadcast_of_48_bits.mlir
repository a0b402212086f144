// A subgroup broadcast of an integer that is no whole number of words.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @a : memref<i48> = dense<-7>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<i64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a_m = memref.get_global @a : memref<i48>
    %a = memref.load %a_m[] : memref<i48>
    %b = gpu.subgroup_broadcast %a, first_active_lane : i48
    %r = arith.extsi %b : i48 to i64
    memref.store %r, %out[] : memref<i64>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i64>
  vector.print %result : i64
  return
}
