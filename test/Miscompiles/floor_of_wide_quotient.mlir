// A negative quotient of more than 64 bits, rounded down.
memref.global @a : memref<i128> = dense<-7>
memref.global @b : memref<i128> = dense<2>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<f32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a_m = memref.get_global @a : memref<i128>
    %a = memref.load %a_m[] : memref<i128>
    %b_m = memref.get_global @b : memref<i128>
    %b = memref.load %b_m[] : memref<i128>
    %q = arith.floordivsi %a, %b : i128
    %r = arith.sitofp %q : i128 to f32
    memref.store %r, %out[] : memref<f32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<f32>
  vector.print %result : f32
  return
}
