// Raises negative numbers to whole powers with the llvm.pow intrinsic, called by name.
memref.global "private" constant @a_values : memref<6xf32> = dense<[-2.0, -3.0, 2.0, -1.0, 0.0, 1.0]>
memref.global "private" constant @b_values : memref<6xf32> = dense<[3.0, 2.0, 3.0, 4.0, 0.0, 5.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 6 : index
  %a_host = memref.get_global @a_values : memref<6xf32>
  %a_all = gpu.alloc () : memref<6xf32>
  gpu.memcpy %a_all, %a_host : memref<6xf32>, memref<6xf32>
  %b_host = memref.get_global @b_values : memref<6xf32>
  %b_all = gpu.alloc () : memref<6xf32>
  gpu.memcpy %b_all, %b_host : memref<6xf32>, memref<6xf32>
  %out = gpu.alloc host_shared () : memref<6xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<6xf32>
    %b = memref.load %b_all[%tx] : memref<6xf32>
    %n = arith.fptosi %b : f32 to i32
    %p = llvm.call_intrinsic "llvm.pow"(%a, %b) : (f32, f32) -> f32
    %q = math.roundeven %p : f32
    %r = llvm.call_intrinsic "llvm.fptosi.sat"(%q) : (f32) -> i32
    memref.store %r, %out[%tx] : memref<6xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<6xi32>
    vector.print %got : i32
  }
  return
}
