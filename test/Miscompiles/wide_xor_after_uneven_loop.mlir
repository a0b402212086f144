// The upper word of an xor is that of the loop's counter, and is used after the loop.
// SHOWS WITH: --chip=gfx1030
memref.global "private" constant @n_values : memref<3xi32> = dense<[1, 3, 2]>
memref.global "private" constant @key_values : memref<3xi16> = dense<[316, 7, 9]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %n_host = memref.get_global @n_values : memref<3xi32>
  %n_all = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %n_all, %n_host : memref<3xi32>, memref<3xi32>
  %key_host = memref.get_global @key_values : memref<3xi16>
  %key_all = gpu.alloc host_shared () : memref<3xi16>
  gpu.memcpy %key_all, %key_host : memref<3xi16>, memref<3xi16>
  %total_all = gpu.alloc host_shared () : memref<3xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %n = memref.load %n_all[%i] : memref<3xi32>
    %key = memref.load %key_all[%i] : memref<3xi16>
    %zero = arith.constant 0 : i32
    %step = arith.constant 1 : i32
    %start = arith.constant 14 : i64
    %none = arith.constant 4 : i64
    %minus = arith.constant -1 : i64
    %mask = arith.extui %key : i16 to i64
    %r:2 = scf.for %k = %zero to %n step %step
        iter_args(%sum = %start, %last = %none) -> (i64, i64) : i32 {
      %wide = arith.extui %k : i32 to i64
      %negated = arith.muli %wide, %minus : i64
      %term = arith.xori %negated, %mask : i64
      %next = arith.addi %sum, %term : i64
      scf.yield %next, %term : i64, i64
    }
    %total = arith.addi %r#0, %r#1 : i64
    memref.store %total, %total_all[%i] : memref<3xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %total = memref.load %total_all[%i] : memref<3xi64>
    vector.print %total : i64
  }
  return
}
