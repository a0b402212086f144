// Counts the turns of a loop over bytes whose last step passes 255.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %from = arith.index_cast %tx : index to i8
    %to = arith.constant 202 : i8
    %step = arith.constant 100 : i8
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %result = scf.for unsigned %i = %from to %to step %step iter_args(%n = %zero) -> i32 : i8 {
      %next = arith.addi %n, %one : i32
      scf.yield %next : i32
    }
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
