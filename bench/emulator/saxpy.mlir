// y = a x + y over four million elements: little work for each wave.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @saxpy(%n: index, %a: f32, %x: memref<4194304xf32>, %y: memref<4194304xf32>) kernel {
      %i = gpu.global_id x
      %inside = arith.cmpi ult, %i, %n : index
      scf.if %inside {
        %xi = memref.load %x[%i] : memref<4194304xf32>
        %yi = memref.load %y[%i] : memref<4194304xf32>
        %product = arith.mulf %a, %xi : f32
        %sum = arith.addf %product, %yi : f32
        memref.store %sum, %y[%i] : memref<4194304xf32>
      }
      gpu.return
    }
  }

  func.func @main() {
    %repeats = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = arith.constant 4194304 : index
    %blocks = arith.constant 16384 : index
    %threads = arith.constant 256 : index
    %a = arith.constant 2.0 : f32
    %x = memref.alloc() : memref<4194304xf32>
    %x_any = memref.cast %x : memref<4194304xf32> to memref<*xf32>
    gpu.host_register %x_any : memref<*xf32>
    %out = memref.alloc() : memref<4194304xf32>
    %out_any = memref.cast %out : memref<4194304xf32> to memref<*xf32>
    gpu.host_register %out_any : memref<*xf32>
    %c7 = arith.constant 7 : index
    scf.for %i = %c0 to %size step %c1 {
      %small = arith.remui %i, %c7 : index
      %integer = arith.index_cast %small : index to i32
      %value = arith.sitofp %integer : i32 to f32
      memref.store %value, %x[%i] : memref<4194304xf32>
      memref.store %value, %out[%i] : memref<4194304xf32>
    }
    scf.for %r = %c0 to %repeats step %c1 {
      gpu.launch_func @kernels::@saxpy blocks in (%blocks, %c1, %c1) threads in (%threads, %c1, %c1)
          args(%size : index, %a : f32, %x : memref<4194304xf32>, %out : memref<4194304xf32>)
    }
    %zero = arith.constant 0 : i32
    %sum = scf.for %i = %c0 to %size step %c1 iter_args(%partial = %zero) -> i32 {
      %value = memref.load %out[%i] : memref<4194304xf32>
      %whole = arith.fptosi %value : f32 to i32
      %next = arith.addi %partial, %whole : i32
      scf.yield %next : i32
    }
    vector.print %sum : i32
    return
  }
}
