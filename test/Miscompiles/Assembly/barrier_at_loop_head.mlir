// 128 threads pass values round a ring in workgroup memory; each turn begins with a barrier and
// ends with a store.

// RUN: %{assemble} --chip=gfx942 | FileCheck %s --check-prefix=RIGHT
// RUN: %{assemble} --chip=gfx942 --avoid-miscompiles=false | FileCheck %s --check-prefix=WRONG

// RIGHT: Inner Loop Header
// RIGHT: s_waitcnt lgkmcnt(0)
// RIGHT-NEXT: s_barrier
// WRONG: Inner Loop Header
// WRONG-NOT: s_waitcnt
// WRONG: s_barrier

memref.global "private" constant @a_values : memref<128xi32> = dense<1>
memref.global "private" constant @n_values : memref<1xi32> = dense<[5]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 128 : index
  %threads = arith.constant 128 : index
  %a_host = memref.get_global @a_values : memref<128xi32>
  %a_all = gpu.alloc () : memref<128xi32>
  gpu.memcpy %a_all, %a_host : memref<128xi32>, memref<128xi32>
  %n_host = memref.get_global @n_values : memref<1xi32>
  %n_all = gpu.alloc () : memref<1xi32>
  gpu.memcpy %n_all, %n_host : memref<1xi32>, memref<1xi32>
  %out = gpu.alloc host_shared () : memref<128xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) workgroup(%ring : memref<2x128xi32, #gpu.address_space<workgroup>>) {
    %a = memref.load %a_all[%tx] : memref<128xi32>
    %z = arith.constant 0 : index
    %u = arith.constant 1 : index
    %turns32 = memref.load %n_all[%z] : memref<1xi32>
    %turns = arith.index_cast %turns32 : i32 to index
    %half = arith.constant 64 : index
    %other = arith.xori %tx, %half : index
    memref.store %a, %ring[%z, %tx] : memref<2x128xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %r = scf.for %k = %z to %turns step %u iter_args(%last = %a) -> i32 {
      gpu.barrier
      %from = arith.andi %k, %u : index
      %to = arith.xori %from, %u : index
      %v = memref.load %ring[%from, %other] : memref<2x128xi32, #gpu.address_space<workgroup>>
      %w = arith.addi %v, %turns32 : i32
      memref.store %w, %ring[%to, %tx] : memref<2x128xi32, #gpu.address_space<workgroup>>
      scf.yield %w : i32
    }
    memref.store %r, %out[%tx] : memref<128xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<128xi32>
    vector.print %got : i32
  }
  return
}
