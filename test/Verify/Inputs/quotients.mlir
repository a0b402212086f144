// LLVM 22 gets the second quotient wrong. The launch takes a view with an offset, and a scalar.
memref.global constant @colours : memref<3xi32> = dense<[0, 1000, 1523621093]>
memref.global @divisor : memref<i8> = dense<181>
!view = memref<?xi32, strided<[1], offset: ?>>
func.func @main() {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %colours = memref.get_global @colours : memref<3xi32>
  %all = gpu.alloc () : memref<3xi32>
  gpu.memcpy %all, %colours : memref<3xi32>, memref<3xi32>
  %part = memref.subview %all[%one] [%two] [1] : memref<3xi32> to !view
  %divisor = memref.get_global @divisor : memref<i8>
  %by = memref.load %divisor[] : memref<i8>
  %mask = arith.constant 0xffffff : i32
  gpu.launch blocks(%bx, %b_y, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%t, %ty, %tz) in (%sx = %two, %sy = %one, %sz = %one) {
    %colour = memref.load %part[%t] : !view
    %x = arith.andi %colour, %mask : i32
    %y = arith.extui %by : i8 to i32
    %quotient = arith.divui %x, %y : i32
    memref.store %quotient, %part[%t] : !view
    gpu.terminator
  }
  return
}
