// The first element of a fat buffer is read.
// NO WORKAROUND: it shows only at level 0 with the code generator of level 1.
memref.global @m : memref<2xi32> = dense<[4, 5]>
!fat = memref<2xi32, #amdgpu.address_space<fat_raw_buffer>>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %m = memref.get_global @m : memref<2xi32>
    %z = arith.constant 0 : index
    %fat = amdgpu.fat_raw_buffer_cast %m : memref<2xi32> to !fat
    %r = memref.load %fat[%z] : !fat
    memref.store %r, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}
