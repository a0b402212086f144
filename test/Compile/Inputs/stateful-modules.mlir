// Pairs of modules that use the same names for different things.
gpu.module @calls1 {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
  func.func private @helper(%i: index) -> i32 attributes {no_inline} {
    %table = memref.get_global @table : memref<2xi32>
    %x = memref.load %table[%i] : memref<2xi32>
    return %x : i32
  }
  gpu.func @k(%out: memref<i32>, %i: index) kernel {
    %x = func.call @helper(%i) : (index) -> i32
    memref.store %x, %out[] : memref<i32>
    gpu.return
  }
}
gpu.module @calls2 {
  func.func private @helper(%i: index) -> i32 attributes {no_inline} {
    %stack = memref.alloca() : memref<900xi32>
    %id = gpu.thread_id y
    %word = arith.index_cast %i : index to i32
    memref.store %word, %stack[%id] : memref<900xi32>
    %x = memref.load %stack[%i] : memref<900xi32>
    return %x : i32
  }
  gpu.func @k(%out: memref<i32>, %i: index) kernel {
    %x = func.call @helper(%i) : (index) -> i32
    memref.store %x, %out[] : memref<i32>
    gpu.return
  }
}
gpu.module @lds1 {
  gpu.func @k(%out: memref<i32>, %x: i32) kernel {
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    memref.store %sum, %out[] : memref<i32>
    gpu.return
  }
}
gpu.module @lds2 {
  gpu.func @k(%out: memref<f64>, %x: f64) kernel {
    %sum = gpu.all_reduce mul %x uniform {} : (f64) -> f64
    memref.store %sum, %out[] : memref<f64>
    gpu.return
  }
}
gpu.module @assembly1 {
  gpu.func @k() kernel {
    llvm.inline_asm has_side_effects ".set once, 1\0Alabel: s_nop once", "" : () -> ()
    gpu.return
  }
}
gpu.module @assembly2 {
  gpu.func @k() kernel {
    llvm.inline_asm has_side_effects ".set once, 2\0Alabel: s_nop once", "" : () -> ()
    gpu.return
  }
}
