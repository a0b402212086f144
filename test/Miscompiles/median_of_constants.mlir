// The hardware's median puts -0 below +0, and is the minimum if it meets a NaN.
memref.global "private" constant @x_values : memref<2xf32> = dense<[0x7FC00000, 2.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf32>
  %x_all = gpu.alloc host_shared () : memref<2xf32>
  gpu.memcpy %x_all, %x_host : memref<2xf32>, memref<2xf32>
  %of_zeros = gpu.alloc host_shared () : memref<2xf32>
  %with_infinity = gpu.alloc host_shared () : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<2xf32>
    %five = arith.constant -5.0 : f32
    %negative = arith.constant -0.0 : f32
    %zero = arith.constant 0.0 : f32
    %infinity = arith.constant 0xFF800000 : f32
    %a = rocdl.fmed3 %five, %negative, %zero : f32
    memref.store %a, %of_zeros[%i] : memref<2xf32>
    %b = rocdl.fmed3 %x, %five, %infinity : f32
    memref.store %b, %with_infinity[%i] : memref<2xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %a = memref.load %of_zeros[%i] : memref<2xf32>
    vector.print %a : f32
    %b = memref.load %with_infinity[%i] : memref<2xf32>
    vector.print %b : f32
  }
  return
}
