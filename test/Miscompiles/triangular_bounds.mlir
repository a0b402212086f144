// Sums over a triangular range whose ends are known only at run time, with inclusive 64-bit bounds.
// SHOWS WITH: --opt-level=1
memref.global "private" constant @a_values : memref<8xi64> = dense<[4, 2, 3, 4, 5, 6, 7, 8]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 8 : index
  %a_host = memref.get_global @a_values : memref<8xi64>
  %a_all = gpu.alloc () : memref<8xi64>
  gpu.memcpy %a_all, %a_host : memref<8xi64>, memref<8xi64>
  %out = gpu.alloc host_shared () : memref<8xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<8xi64>
    %unit = arith.constant 1 : i64
    %none = arith.constant 0 : i64
    %lo = arith.constant 0 : index
    %step = arith.constant 1 : index
    %n = memref.load %a_all[%lo] : memref<8xi64>
    %end:2 = scf.while (%k = %unit, %total = %none) : (i64, i64) -> (i64, i64) {
      %before = arith.subi %k, %unit : i64
      %some = arith.cmpi sle, %k, %n : i64
      %stop = arith.select %some, %n, %before : i64
      %sum = scf.if %some -> i64 {
        %inner:2 = scf.while (%j = %k, %v = %none) : (i64, i64) -> (i64, i64) {
          %ji = arith.index_cast %j : i64 to index
          %half = arith.shrui %tx, %step : index
          %at = arith.addi %ji, %half : index
          %x = memref.load %a_all[%at] : memref<8xi64>
          %v1 = arith.addi %v, %x : i64
          %more = arith.cmpi ne, %j, %stop : i64
          %j1 = arith.addi %j, %unit : i64
          scf.condition(%more) %j1, %v1 : i64, i64
        } do {
        ^bb0(%j: i64, %v: i64):
          scf.yield %j, %v : i64, i64
        }
        scf.yield %inner#1 : i64
      } else {
        scf.yield %none : i64
      }
      %t1 = arith.addi %total, %sum : i64
      %t2 = arith.addi %t1, %stop : i64
      %again = arith.cmpi ne, %k, %n : i64
      %k1 = arith.addi %k, %unit : i64
      scf.condition(%again) %k1, %t2 : i64, i64
    } do {
    ^bb0(%k: i64, %total: i64):
      scf.yield %k, %total : i64, i64
    }
    %r = arith.addi %end#1, %none : i64
    memref.store %r, %out[%tx] : memref<8xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<8xi64>
    vector.print %got : i64
  }
  return
}
