// clamp(max(y, |y|), 0, 1) for y = x + x.
memref.global "private" constant @a_values : memref<4xf32> = dense<[-0.25, 0.25, -3.0, 0.125]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xf32>
  %a_all = gpu.alloc () : memref<4xf32>
  gpu.memcpy %a_all, %a_host : memref<4xf32>, memref<4xf32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xf32>
    %y = arith.addf %a, %a : f32
    %n = math.absf %y : f32
    %m = arith.maxnumf %y, %n : f32
    %z = arith.constant 0.0 : f32
    %u = arith.constant 1.0 : f32
    %lo = arith.maxnumf %m, %z : f32
    %c = arith.minnumf %lo, %u : f32
    %r = arith.bitcast %c : f32 to i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
