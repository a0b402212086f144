gpu.module @kernels {
  gpu.func @scale(%values: memref<4xf32>, %factor: f32) kernel {
    %i = gpu.thread_id x
    %value = memref.load %values[%i] : memref<4xf32>
    %scaled = arith.mulf %value, %factor : f32
    %doubled = "demo.twice"(%scaled) : (f32) -> f32
    memref.store %doubled, %values[%i] : memref<4xf32>
    gpu.return
  }
}
