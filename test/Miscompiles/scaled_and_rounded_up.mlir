// A scaled truncation with a rounding mode.
// SHOWS WITH: --chip=gfx950
memref.global @a : memref<f32> = dense<4.25>
memref.global @s : memref<f8E8M0FNU> = dense<4.0>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<f32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a_m = memref.get_global @a : memref<f32>
    %a = memref.load %a_m[] : memref<f32>
    %s_m = memref.get_global @s : memref<f8E8M0FNU>
    %s = memref.load %s_m[] : memref<f8E8M0FNU>
    %f = arith.scaling_truncf %a, %s upward : f32, f8E8M0FNU to f8E4M3FN
    %r = arith.extf %f : f8E4M3FN to f32
    memref.store %r, %out[] : memref<f32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<f32>
  vector.print %result : f32
  return
}
