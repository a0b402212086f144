// An alloca in a loop that frees nothing takes its stack once, unless its buffer is passed on.
// RUN: %{run} %s | FileCheck %s --match-full-lines
// RUN: %{rdna} %s -O0 | FileCheck %s --match-full-lines

!Pair = memref<2xi32>

func.func private @fill(%pair: !Pair, %value: i32) {
  affine.for %i = 0 to 2 {
    affine.store %value, %pair[%i] : !Pair
  }
  return
}

func.func @main() {
  %one = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c3 = arith.constant 3 : i32
    %turns = arith.constant 10000 : i32
    %unset = memref.alloca() : !Pair

    %in_while:2 = scf.while (%n = %c0, %sum = %c0) : (i32, i32) -> (i32, i32) {
      %pair = memref.alloca() : !Pair
      %both = vector.from_elements %n, %c1 : vector<2xi32>
      vector.store %both, %pair[%tx] : !Pair, vector<2xi32>
      %parity = arith.andi %n, %c1 : i32
      %at = arith.index_cast %parity : i32 to index
      %never = arith.cmpi slt, %n, %c0 : i32
      %selected = arith.select %never, %unset, %pair : !Pair
      %chosen = scf.if %never -> !Pair {
        scf.yield %unset : !Pair
      } else {
        scf.yield %selected : !Pair
      }
      %view = memref.cast %chosen : !Pair to memref<?xi32>
      %term = memref.load %view[%at] : memref<?xi32>
      %total = arith.addi %sum, %term : i32
      %next = arith.addi %n, %c1 : i32
      %more = arith.cmpi ult, %next, %turns : i32
      scf.condition(%more) %next, %total : i32, i32
    } do {
    ^bb0(%n: i32, %sum: i32):
      scf.yield %n, %sum : i32, i32
    }
    // CHECK: 25000000
    affine.store %in_while#1, %out[0] : memref<3xi32>
    cf.br ^calling(%c0, %c0 : i32, i32)

  ^calling(%n: i32, %sum: i32):
    %pair = memref.alloca() : !Pair
    func.call @fill(%pair, %n) : (!Pair, i32) -> ()
    %parity = arith.andi %n, %c1 : i32
    %at = arith.index_cast %parity : i32 to index
    %term = memref.load %pair[%at] : !Pair
    %total = arith.addi %sum, %term : i32
    // CHECK: 49995000
    affine.store %total, %out[1] : memref<3xi32>
    %next = arith.addi %n, %c1 : i32
    %more = arith.cmpi ult, %next, %turns : i32
    cf.cond_br %more, ^calling(%next, %total : i32, i32), ^keeping(%c0, %unset : i32, !Pair)

  ^keeping(%turn: i32, %previous: !Pair):
    %fresh = memref.alloca() : !Pair
    func.call @fill(%fresh, %turn) : (!Pair, i32) -> ()
    %earlier = memref.load %previous[%tx] : !Pair
    // CHECK: 2
    affine.store %earlier, %out[2] : memref<3xi32>
    %again = arith.cmpi ult, %turn, %c3 : i32
    %following = arith.addi %turn, %c1 : i32
    cf.cond_br %again, ^keeping(%following, %fresh : i32, !Pair), ^end
  ^end:
    gpu.terminator
  }
  affine.for %i = 0 to 3 {
    %got = affine.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
