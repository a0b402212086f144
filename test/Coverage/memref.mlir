// RUN: cat %s %S/Inputs/both-sides.mlir > %t.mlir
// RUN: %{run} %t.mlir | FileCheck %s --match-full-lines
// RUN: %{rdna} %t.mlir --index-bitwidth=32 | FileCheck %s --match-full-lines

!Result = i32
!Out = memref<7x!Result>
!Column = memref<?xi32, strided<[4], offset: ?>>

memref.global "private" constant @table : memref<3x4xi32> =
    dense<[[10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]]>
memref.global "private" @counter : memref<i32> = dense<40>

func.func @compute(%c3: index, %out: !Out) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.get_global @table : memref<3x4xi32>
  %column = memref.subview %table[0, %c3] [%c3, 1] [1, 1] : memref<3x4xi32> to !Column
  %strided = memref.load %column[%c2] : !Column
  // CHECK-COUNT-2: 33
  affine.store %strided, %out[0] : !Out

  %temporary = memref.alloca(%c3) : memref<?xi32>
  memref.copy %column, %temporary : !Column to memref<?xi32>
  %copied = memref.load %temporary[%c1] : memref<?xi32>
  // CHECK-COUNT-2: 23
  affine.store %copied, %out[1] : !Out

  %whole = memref.alloca() : memref<3x4xi32>
  memref.copy %table, %whole : memref<3x4xi32> to memref<3x4xi32>
  %flat = memref.collapse_shape %whole [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %pairs = memref.expand_shape %flat [[0, 1]] output_shape [6, 2] : memref<12xi32> into memref<6x2xi32>
  %reshaped = memref.load %pairs[%c3, %c1] : memref<6x2xi32>
  // CHECK-COUNT-2: 23
  affine.store %reshaped, %out[2] : !Out

  %transposed = memref.transpose %whole (i, j) -> (j, i) : memref<3x4xi32> to memref<4x3xi32, strided<[1, 4]>>
  %turned = memref.load %transposed[%c3, %c0] : memref<4x3xi32, strided<[1, 4]>>
  // CHECK-COUNT-2: 13
  affine.store %turned, %out[3] : !Out

  %diagonal = memref.reinterpret_cast %whole to offset: [1], sizes: [%c3], strides: [5]
      : memref<3x4xi32> to memref<?xi32, strided<[5], offset: 1>>
  %any = memref.cast %diagonal : memref<?xi32, strided<[5], offset: 1>> to memref<*xi32>
  %size = memref.dim %any, %c0 : memref<*xi32>
  %middle = arith.divui %size, %c2 : index
  %cast = memref.load %diagonal[%middle] : memref<?xi32, strided<[5], offset: 1>>
  // CHECK-COUNT-2: 22
  affine.store %cast, %out[4] : !Out

  %bytes = memref.alloca() {alignment = 4} : memref<8xi8>
  %words = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi32>
  %word = arith.constant 0x07000000 : i32
  memref.store %word, %words[%c0] : memref<2xi32>
  %byte = memref.load %bytes[%c3] : memref<8xi8>
  %viewed = arith.extui %byte : i8 to i32
  // CHECK-COUNT-2: 7
  affine.store %viewed, %out[5] : !Out

  // Each side has its own copy. A stack buffer in a long loop must not pile up.
  %counter = memref.get_global @counter : memref<i32>
  %one = arith.constant 1 : i32
  %many = arith.constant 3000 : index
  scf.for %i = %c0 to %many step %c1 {
    %scratch = memref.alloca() : memref<1024xi32>
    %old = memref.load %counter[] : memref<i32>
    %slot = arith.remui %i, %c3 : index
    %same = affine.apply affine_map<(i) -> (i mod 3)>(%i)
    memref.store %old, %scratch[%slot] : memref<1024xi32>
    %back = memref.load %scratch[%same] : memref<1024xi32>
    %new = arith.addi %back, %one : i32
    memref.store %new, %counter[] : memref<i32>
  }
  %counted = memref.load %counter[] : memref<i32>
  // CHECK-COUNT-2: 3040
  affine.store %counted, %out[6] : !Out
  %count = arith.constant 7 : index
  return %count : index
}
