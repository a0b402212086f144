// Escape counts of 1024 x 1024 points: a loop that lanes leave at different times.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @mandelbrot(%out: memref<1048576xi32>) kernel {
      %width = arith.constant 1024 : index
      %step = arith.constant 0.0029296875 : f32
      %left = arith.constant -2.0 : f32
      %top = arith.constant -1.5 : f32
      %zero = arith.constant 0.0 : f32
      %four = arith.constant 4.0 : f32
      %none = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %limit = arith.constant 256 : i32
      %column = gpu.global_id x
      %row = gpu.global_id y
      %column32 = arith.index_cast %column : index to i32
      %row32 = arith.index_cast %row : index to i32
      %x = arith.sitofp %column32 : i32 to f32
      %y = arith.sitofp %row32 : i32 to f32
      %dx = arith.mulf %x, %step : f32
      %dy = arith.mulf %y, %step : f32
      %cr = arith.addf %dx, %left : f32
      %ci = arith.addf %dy, %top : f32
      %end:4 = scf.while (%zr = %zero, %zi = %zero, %n = %none)
          : (f32, f32, i32) -> (f32, f32, f32, i32) {
        %rr = arith.mulf %zr, %zr : f32
        %ii = arith.mulf %zi, %zi : f32
        %norm = arith.addf %rr, %ii : f32
        %difference = arith.subf %rr, %ii : f32
        %near = arith.cmpf ole, %norm, %four : f32
        %early = arith.cmpi slt, %n, %limit : i32
        %go_on = arith.andi %near, %early : i1
        scf.condition(%go_on) %zr, %zi, %difference, %n : f32, f32, f32, i32
      } do {
      ^bb0(%zr: f32, %zi: f32, %difference: f32, %n: i32):
        %twice = arith.addf %zr, %zr : f32
        %cross = arith.mulf %twice, %zi : f32
        %next_r = arith.addf %difference, %cr : f32
        %next_i = arith.addf %cross, %ci : f32
        %next_n = arith.addi %n, %one : i32
        scf.yield %next_r, %next_i, %next_n : f32, f32, i32
      }
      %row_start = arith.muli %row, %width : index
      %i = arith.addi %row_start, %column : index
      memref.store %end#3, %out[%i] : memref<1048576xi32>
      gpu.return
    }
  }

  func.func @main() {
    %repeats = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = arith.constant 1048576 : index
    %blocks = arith.constant 64 : index
    %threads = arith.constant 16 : index
    %out = memref.alloc() : memref<1048576xi32>
    %out_any = memref.cast %out : memref<1048576xi32> to memref<*xi32>
    gpu.host_register %out_any : memref<*xi32>
    scf.for %r = %c0 to %repeats step %c1 {
      gpu.launch_func @kernels::@mandelbrot blocks in (%blocks, %blocks, %c1)
          threads in (%threads, %threads, %c1) args(%out : memref<1048576xi32>)
    }
    %zero = arith.constant 0 : i32
    %sum = scf.for %i = %c0 to %size step %c1 iter_args(%partial = %zero) -> i32 {
      %value = memref.load %out[%i] : memref<1048576xi32>
      %next = arith.addi %partial, %value : i32
      scf.yield %next : i32
    }
    vector.print %sum : i32
    return
  }
}
