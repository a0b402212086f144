// The sign of a constant from before a loop is spread over a word, then `or`ed.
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
    %wide = arith.extsi %mask : i32 to i64
    %y = arith.ori %wide, %x : i64
    memref.store %y, %data[%tx] : memref<4xi64>
    gpu.terminator
  }
  %r = vector.load %data[%c0] : memref<4xi64>, vector<4xi64>
  vector.print %r : vector<4xi64>
  return
}
