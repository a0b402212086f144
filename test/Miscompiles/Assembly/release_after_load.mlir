// A thread stores a value, loads another, and adds that one to a counter with an atomic that
// releases.

// RUN: %{assemble} --chip=gfx942 | FileCheck %s --check-prefix=RIGHT
// RUN: %{assemble} --chip=gfx942 --avoid-miscompiles=false | FileCheck %s --check-prefix=WRONG

// RIGHT: buffer_wbl2
// RIGHT-NEXT: s_waitcnt vmcnt(0)
// WRONG: buffer_wbl2
// WRONG-NOT: vmcnt(0)
// WRONG: global_atomic_add

memref.global "private" constant @a_values : memref<1xi32> = dense<[3]>
memref.global "private" constant @t_values : memref<2xi32> = dense<[10, 0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %a_host = memref.get_global @a_values : memref<1xi32>
  %a_all = gpu.alloc () : memref<1xi32>
  gpu.memcpy %a_all, %a_host : memref<1xi32>, memref<1xi32>
  %t_host = memref.get_global @t_values : memref<2xi32>
  %t_all = gpu.alloc () : memref<2xi32>
  gpu.memcpy %t_all, %t_host : memref<2xi32>, memref<2xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %z = arith.constant 0 : index
    %u = arith.constant 1 : index
    %k = arith.constant 7 : i32
    memref.store %k, %out[%z] : memref<1xi32>
    %v = memref.load %a_all[%z] : memref<1xi32>
    %r = memref.atomic_rmw addi %v, %t_all[%z] : (i32, memref<2xi32>) -> i32
    memref.store %r, %out[%tx] : memref<1xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
