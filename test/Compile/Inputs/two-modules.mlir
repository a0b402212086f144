gpu.module @first {
  gpu.func @sine(%x: memref<f32>) kernel {
    %value = memref.load %x[] : memref<f32>
    %result = math.sin %value : f32
    memref.store %result, %x[] : memref<f32>
    gpu.return
  }
}

gpu.module @"../second one" {
  gpu.func @nothing() kernel {
    gpu.return
  }
}
