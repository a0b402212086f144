// The second of two upper limits replaces a NaN or -0 that the first lets through.
memref.global "private" constant @x_values : memref<3xf32> = dense<[0x7FC00000, -0.0, -3.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %x_host = memref.get_global @x_values : memref<3xf32>
  %x_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.memcpy %x_all, %x_host : memref<3xf32>, memref<3xf32>
  %to_zero_all = gpu.alloc host_shared () : memref<3xf32>
  %to_six_all = gpu.alloc host_shared () : memref<3xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<3xf32>
    %zero = arith.constant 0.0 : f32
    %six = arith.constant 6.0 : f32
    %is_positive = arith.cmpf ogt, %x, %zero : f32
    %low = arith.select %is_positive, %zero, %x : f32
    %is_negative = arith.cmpf olt, %low, %zero : f32
    %to_zero = arith.select %is_negative, %low, %zero : f32
    %is_large = arith.cmpf ogt, %x, %six : f32
    %small = arith.select %is_large, %six, %x : f32
    %is_small = arith.cmpf olt, %small, %six : f32
    %to_six = arith.select %is_small, %small, %six : f32
    memref.store %to_zero, %to_zero_all[%i] : memref<3xf32>
    memref.store %to_six, %to_six_all[%i] : memref<3xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %to_zero = memref.load %to_zero_all[%i] : memref<3xf32>
    vector.print %to_zero : f32
    %to_six = memref.load %to_six_all[%i] : memref<3xf32>
    vector.print %to_six : f32
  }
  return
}
