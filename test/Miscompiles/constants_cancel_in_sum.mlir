// Two sums of a loop are solved, and their total is a polynomial whose constants cancel.
memref.global "private" constant @n_values : memref<2xi32> = dense<[7, 40]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %n_host = memref.get_global @n_values : memref<2xi32>
  %n_all = gpu.alloc host_shared () : memref<2xi32>
  gpu.memcpy %n_all, %n_host : memref<2xi32>, memref<2xi32>
  %total_all = gpu.alloc host_shared () : memref<2xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %n = memref.load %n_all[%i] : memref<2xi32>
    %zero = arith.constant 0 : i32
    %step = arith.constant 1 : i32
    %start = arith.constant 25 : i16
    %sums:2 = scf.for %k = %zero to %n step %step
        iter_args(%outer = %start, %inner = %start) -> (i16, i16) : i32 {
      %next_outer = arith.addi %outer, %inner : i16
      %short = arith.trunci %k : i32 to i16
      %scaled = arith.muli %short, %start : i16
      %factor = arith.addi %scaled, %start : i16
      %term = arith.muli %short, %factor : i16
      %next_inner = arith.addi %inner, %term : i16
      scf.yield %next_outer, %next_inner : i16, i16
    }
    %total = arith.addi %sums#0, %sums#1 : i16
    memref.store %total, %total_all[%i] : memref<2xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %total = memref.load %total_all[%i] : memref<2xi16>
    vector.print %total : i16
  }
  return
}
