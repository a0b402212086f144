// Sums the constant 30 over the four active lanes of a wave.
memref.global "private" constant @a_values : memref<4xi32> = dense<[0, 0, 0, 0]>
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
    %k = arith.constant 30 : i32
    %z = arith.constant 0 : i32
    %r = llvm.call_intrinsic "llvm.amdgcn.wave.reduce.add"(%k, %z) : (i32, i32) -> i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
