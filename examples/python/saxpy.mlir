// y = a * x + y. With bare pointers each memref is one pointer argument.
gpu.module @kernels {
  gpu.func @saxpy(%a: f32, %x: memref<1000xf32>, %y: memref<1000xf32>) kernel {
    %count = arith.constant 1000 : index
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %count : index
    scf.if %inside {
      %xi = memref.load %x[%i] : memref<1000xf32>
      %yi = memref.load %y[%i] : memref<1000xf32>
      %product = arith.mulf %a, %xi : f32
      %sum = arith.addf %product, %yi : f32
      memref.store %sum, %y[%i] : memref<1000xf32>
    }
    gpu.return
  }
}
