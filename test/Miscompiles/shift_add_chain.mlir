// Applies x = (x << 3) + salt six times to the thread id, with a salt that all threads share.
// SHOWS WITH: --opt-level=0
memref.global "private" constant @t_values : memref<1xi32> = dense<[77]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 4 : index
  %t_host = memref.get_global @t_values : memref<1xi32>
  %t_all = gpu.alloc () : memref<1xi32>
  gpu.memcpy %t_all, %t_host : memref<1xi32>, memref<1xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %k = arith.constant 3 : i32
    %x0 = arith.index_cast %tx : index to i32
    %z = arith.constant 0 : index
    %u = memref.load %t_all[%z] : memref<1xi32>
    %salt = rocdl.readfirstlane %u : i32
    %s0 = arith.shli %x0, %k : i32
    %x1 = arith.addi %s0, %salt : i32
    %s1 = arith.shli %x1, %k : i32
    %x2 = arith.addi %s1, %salt : i32
    %s2 = arith.shli %x2, %k : i32
    %x3 = arith.addi %s2, %salt : i32
    %s3 = arith.shli %x3, %k : i32
    %x4 = arith.addi %s3, %salt : i32
    %s4 = arith.shli %x4, %k : i32
    %x5 = arith.addi %s4, %salt : i32
    %s5 = arith.shli %x5, %k : i32
    %r = arith.addi %s5, %salt : i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
