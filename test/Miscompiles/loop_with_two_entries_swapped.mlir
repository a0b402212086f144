// A loop of two blocks can be entered at either, and one of them also branches to itself; the entry
// names that one first. With the fault it never ends.
// SHOWS WITH: --opt-level=0
memref.global "private" constant @a_values : memref<6xi32> = dense<[0, 1, 2, 3, 4, 5]>
func.func private @walk(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %unit = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %limit = arith.constant 20 : i32
  %bit = arith.andi %a, %unit : i32
  %way = arith.cmpi ne, %bit, %zero : i32
  cf.cond_br %way, ^left(%zero : i32), ^right(%zero : i32)
^left(%l: i32):
  %ln = arith.addi %l, %unit : i32
  %sum = arith.addi %ln, %a : i32
  %rest = arith.remui %sum, %three : i32
  %some = arith.cmpi ne, %rest, %zero : i32
  %small = arith.cmpi ult, %ln, %limit : i32
  %again = arith.andi %some, %small : i1
  cf.cond_br %again, ^left(%ln : i32), ^right(%ln : i32)
^right(%r: i32):
  %rn = arith.addi %r, %five : i32
  %more = arith.cmpi ult, %rn, %limit : i32
  cf.cond_br %more, ^left(%rn : i32), ^done
^done:
  return %rn : i32
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 6 : index
  %threads = arith.constant 6 : index
  %a_host = memref.get_global @a_values : memref<6xi32>
  %a_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %a_all, %a_host : memref<6xi32>, memref<6xi32>
  %out = gpu.alloc host_shared () : memref<6xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<6xi32>
    %r = func.call @walk(%a) : (i32) -> i32
    memref.store %r, %out[%tx] : memref<6xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<6xi32>
    vector.print %got : i32
  }
  return
}
