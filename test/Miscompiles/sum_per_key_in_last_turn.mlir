// Each turn serves the lanes that have the first active key, and sums over those lanes alone.
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 8 : index
  %shown = arith.constant 8 : index
  %out = gpu.alloc host_shared () : memref<8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %zero = arith.constant 0 : i32
    %three = arith.constant 3 : i32
    %id = arith.index_cast %tx : index to i32
    %key = arith.remui %id, %three : i32
    %r = scf.while : () -> i32 {
      %served = gpu.subgroup_broadcast %key, first_active_lane : i32
      %waits = arith.cmpi ne, %key, %served : i32
      %sum = scf.if %waits -> i32 {
        scf.yield %zero : i32
      } else {
        %group = gpu.subgroup_reduce add %id : (i32) -> i32
        scf.yield %group : i32
      }
      scf.condition(%waits) %sum : i32
    } do {
    ^next(%unused: i32):
      scf.yield
    }
    memref.store %r, %out[%tx] : memref<8xi32>
    gpu.terminator
  }
  scf.for %i = %first to %shown step %one {
    %got = memref.load %out[%i] : memref<8xi32>
    vector.print %got : i32
  }
  return
}
