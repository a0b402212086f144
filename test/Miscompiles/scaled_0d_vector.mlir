// A scaled extension of a vector of no dimensions.
// NO WORKAROUND: it shows only on gfx950 with the folders off.
memref.global @a : memref<f8E4M3FN> = dense<2.0>
memref.global @s : memref<f8E8M0FNU> = dense<4.0>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<f32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a_m = memref.get_global @a : memref<f8E4M3FN>
    %a = vector.load %a_m[] : memref<f8E4M3FN>, vector<f8E4M3FN>
    %s_m = memref.get_global @s : memref<f8E8M0FNU>
    %s = vector.load %s_m[] : memref<f8E8M0FNU>, vector<f8E8M0FNU>
    %e = arith.scaling_extf %a, %s : vector<f8E4M3FN>, vector<f8E8M0FNU> to vector<f32>
    %r = vector.extract %e[] : f32 from vector<f32>
    memref.store %r, %out[] : memref<f32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<f32>
  vector.print %result : f32
  return
}
