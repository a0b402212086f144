// The product of two 512 x 512 matrices, in 16 x 16 tiles of workgroup memory.
!matrix = memref<262144xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix)
        workgroup(%tile_a: !tile, %tile_b: !tile) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      %n = arith.constant 512 : index
      %zero = arith.constant 0.0 : f32
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %column = gpu.global_id x
      %row = gpu.global_id y
      %row_start = arith.muli %row, %n : index
      %total = scf.for %k0 = %c0 to %n step %c16 iter_args(%outer = %zero) -> f32 {
        %ka = arith.addi %k0, %tx : index
        %ia = arith.addi %row_start, %ka : index
        %va = memref.load %a[%ia] : !matrix
        memref.store %va, %tile_a[%ty, %tx] : !tile
        %kb = arith.addi %k0, %ty : index
        %kb_start = arith.muli %kb, %n : index
        %ib = arith.addi %kb_start, %column : index
        %vb = memref.load %b[%ib] : !matrix
        memref.store %vb, %tile_b[%ty, %tx] : !tile
        gpu.barrier
        %partial = scf.for %k = %c0 to %c16 step %c1 iter_args(%inner = %outer) -> f32 {
          %x = memref.load %tile_a[%ty, %k] : !tile
          %y = memref.load %tile_b[%k, %tx] : !tile
          %product = arith.mulf %x, %y : f32
          %sum = arith.addf %inner, %product : f32
          scf.yield %sum : f32
        }
        gpu.barrier
        scf.yield %partial : f32
      }
      %ic = arith.addi %row_start, %column : index
      memref.store %total, %c[%ic] : !matrix
      gpu.return
    }
  }

  func.func @main() {
    %repeats = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = arith.constant 262144 : index
    %blocks = arith.constant 32 : index
    %threads = arith.constant 16 : index
    %a = memref.alloc() : !matrix
    %a_any = memref.cast %a : !matrix to memref<*xf32>
    gpu.host_register %a_any : memref<*xf32>
    %b = memref.alloc() : !matrix
    %b_any = memref.cast %b : !matrix to memref<*xf32>
    gpu.host_register %b_any : memref<*xf32>
    %out = memref.alloc() : !matrix
    %out_any = memref.cast %out : !matrix to memref<*xf32>
    gpu.host_register %out_any : memref<*xf32>
    %c7 = arith.constant 7 : index
    scf.for %i = %c0 to %size step %c1 {
      %small = arith.remui %i, %c7 : index
      %integer = arith.index_cast %small : index to i32
      %value = arith.sitofp %integer : i32 to f32
      memref.store %value, %a[%i] : !matrix
      memref.store %value, %b[%i] : !matrix
    }
    scf.for %r = %c0 to %repeats step %c1 {
      gpu.launch_func @kernels::@matmul blocks in (%blocks, %blocks, %c1)
          threads in (%threads, %threads, %c1) args(%a : !matrix, %b : !matrix, %out : !matrix)
    }
    %zero = arith.constant 0 : i32
    %sum = scf.for %i = %c0 to %size step %c1 iter_args(%partial = %zero) -> i32 {
      %value = memref.load %out[%i] : !matrix
      %whole = arith.fptosi %value : f32 to i32
      %next = arith.addi %partial, %whole : i32
      scf.yield %next : i32
    }
    vector.print %sum : i32
    return
  }
}
