// A loop's exit test, made again after the loop, holds for the threads that left early too.
memref.global "private" constant @x_values : memref<9xi32> = dense<[0, 1, 6, 7, 8, 9, 13, 14, 15]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 9 : index
  %count = arith.constant 9 : index
  %x_host = memref.get_global @x_values : memref<9xi32>
  %x_all = gpu.alloc host_shared () : memref<9xi32>
  gpu.memcpy %x_all, %x_host : memref<9xi32>, memref<9xi32>
  %out = gpu.alloc host_shared () : memref<9xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<9xi32>
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c4 = arith.constant 4 : i32
    %c8 = arith.constant 8 : i32
    %c10 = arith.constant 10 : i32
    %c100 = arith.constant 100 : i32
    cf.br ^loop(%c0 : i32)
    ^loop(%n: i32):
    %sum = arith.addi %x, %n : i32
    %bit = arith.andi %sum, %c8 : i32
    %is_set = arith.cmpi ne, %bit, %c0 : i32
    %has_turns = arith.cmpi ult, %n, %c4 : i32
    %again = arith.andi %is_set, %has_turns : i1
    %next = arith.addi %n, %c1 : i32
    cf.cond_br %again, ^loop(%next : i32), ^after
    ^after:
    %turns = arith.muli %n, %c100 : i32
    %low = arith.andi %sum, %c1 : i32
    %is_odd = arith.cmpi ne, %low, %c0 : i32
    cf.cond_br %is_odd, ^odd, ^add_ten(%turns : i32)
    ^odd:
    %marked = arith.addi %turns, %c1 : i32
    memref.store %marked, %out[%i] : memref<9xi32>
    %is_clear = arith.cmpi eq, %bit, %c0 : i32
    cf.cond_br %is_clear, ^add_ten(%marked : i32), ^end
    ^add_ten(%so_far: i32):
    %r = arith.addi %so_far, %c10 : i32
    memref.store %r, %out[%i] : memref<9xi32>
    cf.br ^end
    ^end:
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<9xi32>
    vector.print %got : i32
  }
  return
}
