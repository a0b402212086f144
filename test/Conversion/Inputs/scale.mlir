gpu.module @kernels {
  gpu.func @scale(%factor: f32, %data: memref<64xf32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %data[%i] : memref<64xf32>
    %y = arith.mulf %x, %factor : f32
    memref.store %y, %data[%i] : memref<64xf32>
    gpu.return
  }
}
