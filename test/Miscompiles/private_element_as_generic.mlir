// The address of the second element of a private array becomes a generic pointer in two blocks, and is kept.
// SHOWS WITH: -O3
memref.global "private" constant @a_values : memref<4xi32> = dense<[1, 0, 1, 0]>
memref.global "private" constant @m_values : memref<4xi64> = dense<[0, 0, 0, 0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xi32>
  %a_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a_all, %a_host : memref<4xi32>, memref<4xi32>
  %m_host = memref.get_global @m_values : memref<4xi64>
  %m_all = gpu.alloc () : memref<4xi64>
  gpu.memcpy %m_all, %m_host : memref<4xi64>, memref<4xi64>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xi32>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c7_i32 = arith.constant 7 : i32
    %p = llvm.alloca %c1_i32 x !llvm.array<4 x i32> : (i32) -> !llvm.ptr<5>
    %g = llvm.getelementptr %p[1] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i32
    llvm.store %a, %g : i32, !llvm.ptr<5>
    %c = arith.cmpi ne, %a, %c0_i32 : i32
    scf.if %c {
    %f = llvm.addrspacecast %g : !llvm.ptr<5> to !llvm.ptr
    llvm.store volatile %c7_i32, %f : i32, !llvm.ptr
    }
    %f2 = llvm.addrspacecast %g : !llvm.ptr<5> to !llvm.ptr
    %n = llvm.ptrtoint %f2 : !llvm.ptr to i64
    memref.store %n, %m_all[%tx] : memref<4xi64>
    %r = llvm.load volatile %f2 : !llvm.ptr -> i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
