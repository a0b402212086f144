// Threads leave a loop at different turns, each with the outcome of its last ballot. A ballot after
// the loop asks whether any of those outcomes was true; thread 0's was.
memref.global "private" constant @a_values : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xi32>
  %a_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a_all, %a_host : memref<4xi32>, memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xi32>
    %z = arith.constant 0 : i32
    %u = arith.constant 1 : i32
    %e:2 = scf.while (%k = %z) : (i32) -> (i32, i1) {
      %bit = arith.andi %k, %u : i32
      %c = arith.cmpi ne, %bit, %z : i32
      %m = rocdl.ballot %c : i64
      %z64 = arith.constant 0 : i64
      %none = arith.cmpi eq, %m, %z64 : i64
      %k1 = arith.addi %k, %u : i32
      %sq = arith.muli %k1, %k1 : i32
      %go = arith.cmpi ult, %sq, %a : i32
      scf.condition(%go) %k1, %none : i32, i1
    } do {
    ^bb0(%k: i32, %n: i1):
      scf.yield %k : i32
    }
    %m2 = rocdl.ballot %e#1 : i64
    %z2 = arith.constant 0 : i64
    %any = arith.cmpi ne, %m2, %z2 : i64
    %r = arith.extui %any : i1 to i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
