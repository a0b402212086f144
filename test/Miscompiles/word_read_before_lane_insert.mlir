// Host code reads the upper word of a pair, and then replaces a lane of that pair whose index is known only at run time.
memref.global "private" constant @j_values : memref<4xi32> = dense<[0, 1, 1, 0]>
memref.global "private" constant @k_values : memref<4xi32> = dense<[0, 2, 4, 6]>
memref.global "private" constant @m_values : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %j_host = memref.get_global @j_values : memref<4xi32>
  %j_all = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %j_all, %j_host : memref<4xi32>, memref<4xi32>
  %k_host = memref.get_global @k_values : memref<4xi32>
  %k_all = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %k_all, %k_host : memref<4xi32>, memref<4xi32>
  %m_host = memref.get_global @m_values : memref<8xi32>
  %m_all = gpu.alloc host_shared () : memref<8xi32>
  gpu.memcpy %m_all, %m_host : memref<8xi32>, memref<8xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  scf.for %tx = %first to %count step %one {
    %j = memref.load %j_all[%tx] : memref<4xi32>
    %k = memref.load %k_all[%tx] : memref<4xi32>
    %c1000_i32 = arith.constant 1000 : i32
    %c2_x = arith.constant 2 : index
    %c32_i64 = arith.constant 32 : i64
    %c77_i32 = arith.constant 77 : i32
    %ji = arith.index_cast %j : i32 to index
    %p = arith.index_cast %k : i32 to index
    %o = arith.muli %tx, %c2_x : index
    %w = vector.load %m_all[%p] {alignment = 8} : memref<8xi32>, vector<2xi32>
    %q = llvm.bitcast %w : vector<2xi32> to i64
    %s = arith.shrui %q, %c32_i64 : i64
    %e = arith.trunci %s : i64 to i32
    %v = vector.load %m_all[%o] {alignment = 8} : memref<8xi32>, vector<2xi32>
    %n = vector.insert %c77_i32, %v[%ji] : i32 into vector<2xi32>
    vector.store %n, %m_all[%o] {alignment = 8} : memref<8xi32>, vector<2xi32>
    %r = arith.divui %c1000_i32, %e : i32
    memref.store %r, %out[%tx] : memref<4xi32>
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
