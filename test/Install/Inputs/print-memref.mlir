// The runner loads LLVM's shared libraries only for one of MLIR's helpers.
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %cell = memref.alloca() : memref<f32>
  %value = arith.constant 2.5 : f32
  memref.store %value, %cell[] : memref<f32>
  %unranked = memref.cast %cell : memref<f32> to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  return
}
