// Lanes count how many of them are in the last turn of a loop whose length differs by lane.
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 8 : index
  %shown = arith.constant 8 : index
  %out = gpu.alloc host_shared () : memref<8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %zero = arith.constant 0 : i32
    %unit = arith.constant 1 : i32
    %three = arith.constant 3 : index
    %last = arith.remui %tx, %three : index
    %turns = arith.addi %last, %one : index
    %r = scf.for %turn = %first to %turns step %one iter_args(%old = %zero) -> i32 {
      %ends = arith.cmpi eq, %turn, %last : index
      %new = scf.if %ends -> i32 {
        %lanes = gpu.subgroup_reduce add %unit : (i32) -> i32
        scf.yield %lanes : i32
      } else {
        scf.yield %old : i32
      }
      scf.yield %new : i32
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
