// Divides a 24-bit colour value by a byte, which LLVM 22 on its own gets wrong.
gpu.module @kernels {
  gpu.func @divide(%colour: i32, %by: i8, %result: memref<i32>) kernel {
    %mask = arith.constant 0xffffff : i32
    %x = arith.andi %colour, %mask : i32
    %y = arith.extui %by : i8 to i32
    %quotient = arith.divui %x, %y : i32
    memref.store %quotient, %result[] : memref<i32>
    gpu.return
  }
}
