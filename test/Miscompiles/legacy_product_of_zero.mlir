// The legacy product of a zero and a negative constant is +0.
memref.global "private" constant @a_values : memref<3xf32> = dense<[-0.0, 0.0, 1.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %a_host = memref.get_global @a_values : memref<3xf32>
  %a_all = gpu.alloc () : memref<3xf32>
  gpu.memcpy %a_all, %a_host : memref<3xf32>, memref<3xf32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<3xf32>
    %k = arith.constant -2.0 : f32
    %x = llvm.call_intrinsic "llvm.amdgcn.fmul.legacy"(%a, %k) : (f32, f32) -> f32
    %r = arith.bitcast %x : f32 to i32
    memref.store %r, %out[%tx] : memref<3xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
