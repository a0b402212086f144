// Scales by 2 to the largest i32 twice, which overflows to infinity.
memref.global "private" constant @a_values : memref<2xf32> = dense<[1.0, 3.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %threads = arith.constant 2 : index
  %a_host = memref.get_global @a_values : memref<2xf32>
  %a_all = gpu.alloc () : memref<2xf32>
  gpu.memcpy %a_all, %a_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<2xf32>
    %k = arith.constant 2147483647 : i32
    %x = llvm.intr.ldexp(%a, %k) : (f32, i32) -> f32
    %y = llvm.intr.ldexp(%x, %k) : (f32, i32) -> f32
    %r = arith.bitcast %y : f32 to i32
    memref.store %r, %out[%tx] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
