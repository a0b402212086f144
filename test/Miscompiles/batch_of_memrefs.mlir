// A batch: a buffer of three memrefs. Each block reads the first element of its own.
// NO WORKAROUND
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @first(%batch: memref<3xmemref<4xi32>>, %out: memref<3xi32>) kernel {
      %b = gpu.block_id x
      %c0 = arith.constant 0 : index
      %m = memref.load %batch[%b] : memref<3xmemref<4xi32>>
      %v = memref.load %m[%c0] : memref<4xi32>
      memref.store %v, %out[%b] : memref<3xi32>
      gpu.return
    }
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c100 = arith.constant 100 : i32
    %batch = gpu.alloc host_shared () : memref<3xmemref<4xi32>>
    %out = gpu.alloc host_shared () : memref<3xi32>
    scf.for %i = %c0 to %c3 step %c1 {
      %m = gpu.alloc host_shared () : memref<4xi32>
      %n = arith.index_cast %i : index to i32
      %v = arith.addi %n, %c100 : i32
      memref.store %v, %m[%c0] : memref<4xi32>
      memref.store %m, %batch[%i] : memref<3xmemref<4xi32>>
    }
    gpu.launch_func @kernels::@first blocks in (%c3, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%batch : memref<3xmemref<4xi32>>, %out : memref<3xi32>)
    %r = vector.load %out[%c0] : memref<3xi32>, vector<3xi32>
    vector.print %r : vector<3xi32>
    return
  }
}
