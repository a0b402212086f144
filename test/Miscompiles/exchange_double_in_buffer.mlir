// Each thread exchanges an f64 through a fat buffer, and keeps the sum of the old and the new.
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %shown = arith.constant 2 : index
  %out = gpu.alloc host_shared () : memref<2xf64>
  %five = arith.constant 5.0 : f64
  memref.store %five, %out[%first] : memref<2xf64>
  memref.store %five, %out[%one] : memref<2xf64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %buffer = amdgpu.fat_raw_buffer_cast %out
        : memref<2xf64> to memref<2xf64, #amdgpu.address_space<fat_raw_buffer>>
    %new = arith.constant 2.0 : f64
    %old = memref.atomic_rmw assign %new, %buffer[%tx]
        : (f64, memref<2xf64, #amdgpu.address_space<fat_raw_buffer>>) -> f64
    %r = arith.addf %old, %new : f64
    memref.store %r, %out[%tx] : memref<2xf64>
    gpu.terminator
  }
  scf.for %i = %first to %shown step %one {
    %got = memref.load %out[%i] : memref<2xf64>
    vector.print %got : f64
  }
  return
}
