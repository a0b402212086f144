// Weak compare-and-exchange through a buffer fat pointer. Thread 0 finds the value that it expects
// and prints 9; thread 1 does not and prints 7.
memref.global "private" constant @t_values : memref<3xi32> = dense<[5, 6, 7]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %threads = arith.constant 2 : index
  %t_host = memref.get_global @t_values : memref<3xi32>
  %t_all = gpu.alloc () : memref<3xi32>
  gpu.memcpy %t_all, %t_host : memref<3xi32>, memref<3xi32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %p = memref.extract_aligned_pointer_as_index %t_all : memref<3xi32> -> index
    %pi = arith.index_cast %p : index to i64
    %g = llvm.inttoptr %pi : i64 to !llvm.ptr<1>
    %st = arith.constant 0 : i16
    %len = arith.constant 12 : i64
    %fl = arith.constant 0x30027000 : i32
    %f = rocdl.make.buffer.rsrc %g, %st, %len, %fl : !llvm.ptr<1> to !llvm.ptr<7>
    %id = arith.index_cast %tx : index to i32
    %q = llvm.getelementptr %f[%id] : (!llvm.ptr<7>, i32) -> !llvm.ptr<7>, i32
    %five = arith.constant 5 : i32
    %c = llvm.cmpxchg weak %q, %five, %id monotonic monotonic : !llvm.ptr<7>, i32
    %ok = llvm.extractvalue %c[1] : !llvm.struct<(i32, i1)>
    %n9 = arith.constant 9 : i32
    %n7 = arith.constant 7 : i32
    %r = arith.select %ok, %n9, %n7 : i32
    memref.store %r, %out[%tx] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
