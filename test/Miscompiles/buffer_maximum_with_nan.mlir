// An atomic maximum in a buffer with a NaN, which the instruction ignores.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @m : memref<2xf32> = dense<3.0>
memref.global @i : memref<i32> = dense<1>
memref.global @nan : memref<f32> = dense<0x7FC00000>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<f32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %m = memref.get_global @m : memref<2xf32>
    %i_m = memref.get_global @i : memref<i32>
    %i = memref.load %i_m[] : memref<i32>
    %nan_m = memref.get_global @nan : memref<f32>
    %nan = memref.load %nan_m[] : memref<f32>
    amdgpu.raw_buffer_atomic_fmax %nan -> %m[%i] : f32 -> memref<2xf32>, i32
    %r = memref.load %m[%c1] : memref<2xf32>
    memref.store %r, %out[] : memref<f32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<f32>
  vector.print %result : f32
  return
}
