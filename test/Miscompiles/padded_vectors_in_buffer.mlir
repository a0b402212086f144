// Loads an array of three-lane vectors, which are 16 bytes apart, through a buffer pointer.
// SHOWS WITH: -O0
memref.global "private" constant @a_values : memref<1xi32> = dense<[0]>
memref.global "private" constant @m_values : memref<16xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %a_host = memref.get_global @a_values : memref<1xi32>
  %a_all = gpu.alloc () : memref<1xi32>
  gpu.memcpy %a_all, %a_host : memref<1xi32>, memref<1xi32>
  %m_host = memref.get_global @m_values : memref<16xi32>
  %m_all = gpu.alloc () : memref<16xi32>
  gpu.memcpy %m_all, %m_host : memref<16xi32>, memref<16xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %c0_i16 = arith.constant 0 : i16
    %c64_i64 = arith.constant 64 : i64
    %c822243328_i32 = arith.constant 822243328 : i32
    %ip = memref.extract_aligned_pointer_as_index %m_all : memref<16xi32> -> index
    %n = arith.index_cast %ip : index to i64
    %g = llvm.inttoptr %n : i64 to !llvm.ptr
    %p = rocdl.make.buffer.rsrc %g, %c0_i16, %c64_i64, %c822243328_i32 : !llvm.ptr to !llvm.ptr<7>
    %v = llvm.load %p : !llvm.ptr<7> -> !llvm.array<2 x vector<3xi32>>
    %w = llvm.extractvalue %v[1] : !llvm.array<2 x vector<3xi32>>
    %r = vector.extract %w[0] : i32 from vector<3xi32>
    memref.store %r, %out[%tx] : memref<1xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
