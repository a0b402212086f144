// Squares ten numbers, with a thread for each.
gpu.module @kernels {
  gpu.func @square(%values: memref<10xi32>) kernel {
    %i = gpu.global_id x
    %value = memref.load %values[%i] : memref<10xi32>
    %square = arith.muli %value, %value : i32
    memref.store %square, %values[%i] : memref<10xi32>
    gpu.return
  }
}
