// A constant from before a loop goes through a long chain of logic, then an `or`.
// SHOWS WITH: --opt-level=0
// NO WORKAROUND: without them level 0 skips the faulty pass.
memref.global "private" constant @input : memref<4xi64> = dense<[0, 1, 2, 3]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %input = memref.get_global @input : memref<4xi64>
  %data = gpu.alloc host_shared () : memref<4xi64>
  memref.copy %input, %data : memref<4xi64> to memref<4xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %x = memref.load %data[%tx] : memref<4xi64>
    %low = arith.trunci %x : i64 to i32
    %zero = arith.constant 0 : i32
    %always = arith.cmpi uge, %low, %zero : i32
    %negative = arith.constant -256 : i32
    %mask = arith.select %always, %negative, %low : i32
    %step = arith.constant 1 : index
    %from = arith.constant 0 : index
    %carried = scf.for %i = %from to %tx step %step iter_args(%last = %low) -> i32 {
      scf.yield %mask : i32
    }
    %kept = arith.extui %carried : i32 to i64
    memref.store %kept, %data[%tx] : memref<4xi64>
    %by13 = arith.constant 13 : i32
    %by17 = arith.constant 17 : i32
    %by5 = arith.constant 5 : i32
    %moved0 = arith.shli %mask, %by13 : i32
    %hash0 = arith.xori %mask, %moved0 : i32
    %moved1 = arith.shrui %hash0, %by17 : i32
    %hash1 = arith.xori %hash0, %moved1 : i32
    %moved2 = arith.shli %hash1, %by5 : i32
    %hash2 = arith.xori %hash1, %moved2 : i32
    %moved3 = arith.shli %hash2, %by13 : i32
    %hash3 = arith.xori %hash2, %moved3 : i32
    %moved4 = arith.shrui %hash3, %by17 : i32
    %hash4 = arith.xori %hash3, %moved4 : i32
    %moved5 = arith.shli %hash4, %by5 : i32
    %hash5 = arith.xori %hash4, %moved5 : i32
    %moved6 = arith.shli %hash5, %by13 : i32
    %hash6 = arith.xori %hash5, %moved6 : i32
    %moved7 = arith.shrui %hash6, %by17 : i32
    %hash7 = arith.xori %hash6, %moved7 : i32
    %moved8 = arith.shli %hash7, %by5 : i32
    %hash8 = arith.xori %hash7, %moved8 : i32
    %flip = arith.constant -559038737 : i32
    %salted = arith.xori %hash8, %flip : i32
    %wide = arith.extsi %salted : i32 to i64
    %y = arith.ori %wide, %x : i64
    memref.store %y, %data[%tx] : memref<4xi64>
    gpu.terminator
  }
  %r = vector.load %data[%c0] : memref<4xi64>, vector<4xi64>
  vector.print %r : vector<4xi64>
  return
}
