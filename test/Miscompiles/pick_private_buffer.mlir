// A function that is not inlined picks one of two private buffers by a condition that all threads
// share. Each call prints what the chosen buffer holds: 20 for a zero selector, 30 for any other.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    llvm.func @pick(%selector: i32) -> i32 attributes {no_inline} {
      %zero = llvm.mlir.constant(0 : i32) : i32
      %size = llvm.mlir.constant(70 : i32) : i32
      %ten = llvm.mlir.constant(10 : i32) : i32
      %twenty = llvm.mlir.constant(20 : i32) : i32
      %thirty = llvm.mlir.constant(30 : i32) : i32
      %spare = llvm.alloca %size x i32 : (i32) -> !llvm.ptr<5>
      %left = llvm.alloca %size x i32 : (i32) -> !llvm.ptr<5>
      %right = llvm.alloca %size x i32 : (i32) -> !llvm.ptr<5>
      llvm.store volatile %ten, %spare : i32, !llvm.ptr<5>
      llvm.store volatile %twenty, %left : i32, !llvm.ptr<5>
      llvm.store volatile %thirty, %right : i32, !llvm.ptr<5>
      %shared = rocdl.readfirstlane %selector : i32
      %is_zero = llvm.icmp "eq" %shared, %zero : i32
      %chosen = llvm.select %is_zero, %left, %right : i1, !llvm.ptr<5>
      %value = llvm.load volatile %chosen : !llvm.ptr<5> -> i32
      llvm.return %value : i32
    }
    gpu.func @both(%out: memref<2xi32>) kernel {
      %block = gpu.block_id x
      %selector = arith.index_cast %block : index to i32
      %value = llvm.call @pick(%selector) : (i32) -> i32
      memref.store %value, %out[%block] : memref<2xi32>
      gpu.return
    }
  }
  func.func @main() {
    %first = arith.constant 0 : index
    %one = arith.constant 1 : index
    %count = arith.constant 2 : index
    %out = gpu.alloc host_shared () : memref<2xi32>
    gpu.launch_func @kernels::@both blocks in (%count, %one, %one) threads in (%one, %one, %one) args(%out : memref<2xi32>)
    scf.for %i = %first to %count step %one {
      %got = memref.load %out[%i] : memref<2xi32>
      vector.print %got : i32
    }
    return
  }
}
