// RUN: cat %s %S/Inputs/both-sides.mlir > %t.mlir
// RUN: %{run} %t.mlir | FileCheck %s --match-full-lines
// RUN: %{rdna} %t.mlir --index-bitwidth=32 | FileCheck %s --match-full-lines

!Result = i32
!Out = memref<9x!Result>

func.func @compute(%c3: index, %out: !Out) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = index.constant 10
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = index.casts %c3 : index to i32

  %negative = index.sub %c3, %c10
  %floor = index.floordivs %negative, %c3
  %floor32 = index.casts %floor : index to i32
  // CHECK-COUNT-2: -3
  affine.store %floor32, %out[0] : !Out

  %triangle = affine.for %i = 0 to %c10 step 2 iter_args(%sum = %zero) -> i32 {
    %term = affine.if affine_set<(i)[n] : (i - n >= 0)>(%i)[%c3] -> index {
      %capped = affine.min affine_map<(i) -> (i, 7)>(%i)
      affine.yield %capped : index
    } else {
      affine.yield %c0 : index
    }
    %term32 = arith.index_cast %term : index to i32
    %next = arith.addi %sum, %term32 : i32
    affine.yield %next : i32
  }
  // CHECK-COUNT-2: 17
  affine.store %triangle, %out[1] : !Out

  %row, %column = affine.delinearize_index %c10 into (4, %c3) : index, index
  %swapped = affine.linearize_index [%column, %row] by (3, 4) : index
  %swapped32 = arith.index_cast %swapped : index to i32
  // CHECK-COUNT-2: 7
  affine.store %swapped32, %out[2] : !Out

  %power = affine.parallel (%i, %j) = (0, 0) to (2, 2) reduce ("muli") -> i32 {
    affine.yield %three : i32
  }
  // CHECK-COUNT-2: 81
  affine.store %power, %out[3] : !Out

  %total = scf.parallel (%i) = (%c0) to (%c10) step (%c3) init (%one) -> i32 {
    %i32 = arith.index_cast %i : index to i32
    scf.reduce(%i32 : i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }
  }
  // CHECK-COUNT-2: 19
  affine.store %total, %out[4] : !Out

  %cell = memref.alloca() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  scf.forall (%i) in (%c3) {
    %old = memref.atomic_rmw muli %three, %cell[] : (i32, memref<i32>) -> i32
  }
  %cubed = memref.load %cell[] : memref<i32>
  // CHECK-COUNT-2: 27
  affine.store %cubed, %out[5] : !Out

  %hundred = arith.constant 100 : i32
  %first_over = scf.while (%x = %one) : (i32) -> i32 {
    %more = arith.cmpi slt, %x, %hundred : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%x: i32):
    %next = arith.muli %x, %three : i32
    scf.yield %next : i32
  }
  // CHECK-COUNT-2: 243
  affine.store %first_over, %out[6] : !Out

  %case = scf.index_switch %c3 -> i32
  case 3 {
    scf.yield %hundred : i32
  }
  default {
    %poison = ub.poison : i32
    scf.yield %poison : i32
  }
  // CHECK-COUNT-2: 100
  affine.store %case, %out[7] : !Out

  cf.switch %three : i32, [default: ^done(%zero : i32), 2: ^done(%one : i32), 3: ^done(%total : i32)]
^done(%picked: i32):
  // CHECK-COUNT-2: 19
  affine.store %picked, %out[8] : !Out
  %count = arith.constant 9 : index
  return %count : index
}
