// An affine.parallel of no dimensions, whose body runs once.
memref.global @m : memref<i32> = dense<1>
memref.global @x : memref<i32> = dense<3>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %m = memref.get_global @m : memref<i32>
    %x_m = memref.get_global @x : memref<i32>
    %x = memref.load %x_m[] : memref<i32>
    affine.parallel () = () to () {
      memref.store %x, %m[] : memref<i32>
    }
    %r = memref.load %m[] : memref<i32>
    memref.store %r, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}
