// A loop of integer and floating-point arithmetic. Every workgroup writes the same few words, so
// the grid can grow while the program's own memory does not.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @arithmetic(%rounds: i32, %out: memref<256xi32>) kernel {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c15 = arith.constant 15 : i32
      %multiplier = arith.constant 1664525 : i32
      %half = arith.constant 0.5 : f32
      %thread = gpu.thread_id x
      %seed = arith.index_cast %thread : index to i32
      %end:2 = scf.for %i = %c0 to %rounds step %c1 iter_args(%state = %seed, %mean = %half)
          -> (i32, f32) : i32 {
        %product = arith.muli %state, %multiplier : i32
        %high = arith.shrui %product, %c15 : i32
        %mixed = arith.xori %product, %high : i32
        %next = arith.addi %mixed, %i : i32
        %sample = arith.sitofp %high : i32 to f32
        %next_mean = math.fma %mean, %half, %sample : f32
        scf.yield %next, %next_mean : i32, f32
      }
      %whole = arith.fptosi %end#1 : f32 to i32
      %result = arith.addi %end#0, %whole : i32
      memref.store %result, %out[%thread] : memref<256xi32>
      gpu.return
    }
  }

  func.func @main() {
    %repeats = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = arith.constant 256 : index
    %blocks = arith.constant 256 : index
    %rounds = arith.constant 2000 : i32
    %out = memref.alloc() : memref<256xi32>
    %out_any = memref.cast %out : memref<256xi32> to memref<*xi32>
    gpu.host_register %out_any : memref<*xi32>
    scf.for %r = %c0 to %repeats step %c1 {
      gpu.launch_func @kernels::@arithmetic blocks in (%blocks, %c1, %c1)
          threads in (%size, %c1, %c1) args(%rounds : i32, %out : memref<256xi32>)
    }
    %zero = arith.constant 0 : i32
    %sum = scf.for %i = %c0 to %size step %c1 iter_args(%partial = %zero) -> i32 {
      %value = memref.load %out[%i] : memref<256xi32>
      %next = arith.addi %partial, %value : i32
      scf.yield %next : i32
    }
    vector.print %sum : i32
    return
  }
}
