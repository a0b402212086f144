gpu.module @kernels {
  gpu.func @scale(%values: memref<4xf32>, %factor: f32) kernel {
    %i = gpu.thread_id x
    %value = memref.load %values[%i] : memref<4xf32>
    %isNumber = arith.cmpf ord, %value, %value : f32
    cf.assert %isNumber, "not a number"
    %scaled = arith.mulf %value, %factor : f32
    memref.store %scaled, %values[%i] : memref<4xf32>
    gpu.return
  }
}
