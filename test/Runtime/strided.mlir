// gpu.memcpy and gpu.memset of views.

// REQUIRES: rocm
// RUN: mlir-rocm-runner %s --check | FileCheck %s --match-full-lines

memref.global "private" constant @table : memref<3x4xi32> =
    dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]>

!Matrix = memref<3x4xi32>
func.func @show(%device: !Matrix) {
  %c0 = arith.constant 0 : index
  %host = memref.alloca() : !Matrix
  gpu.memcpy %host, %device : !Matrix, !Matrix
  %flat = memref.collapse_shape %host [[0, 1]] : !Matrix into memref<12xi32>
  %all = vector.load %flat[%c0] : memref<12xi32>, vector<12xi32>
  vector.print %all : vector<12xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %minus = arith.constant -1 : i32
  %table = memref.get_global @table : !Matrix
  %device = gpu.alloc () : !Matrix
  gpu.memset %device, %zero : !Matrix, i32

  // CHECK: ( 0, 0, 0, 0, 9, 10, 11, 12, 0, 0, 0, 0 )
  %last = memref.subview %table[2, 0] [1, 4] [1, 1] : !Matrix to memref<4xi32, strided<[1], offset: 8>>
  %middle = memref.subview %device[1, 0] [1, 4] [1, 1] : !Matrix to memref<4xi32, strided<[1], offset: 4>>
  gpu.memcpy %middle, %last : memref<4xi32, strided<[1], offset: 4>>, memref<4xi32, strided<[1], offset: 8>>
  call @show(%device) : (!Matrix) -> ()

  // CHECK-NEXT: ( 0, -1, 0, -1, 9, -1, 11, -1, 0, 0, 0, 0 )
  %odd = memref.subview %device[%c0, %c1] [%c2, %c2] [%c1, %c2]
      : !Matrix to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %start = gpu.wait async
  %set = gpu.memset async [%start] %odd, %minus : memref<?x?xi32, strided<[?, ?], offset: ?>>, i32
  gpu.wait [%set]
  call @show(%device) : (!Matrix) -> ()

  // CHECK-NEXT: ( 1, 5, 9, -1, 2, 6, 10, -1, 3, 7, 11, 0 )
  %corner = memref.subview %table[0, 0] [3, 3] [1, 1] : !Matrix to memref<3x3xi32, strided<[4, 1]>>
  %turned = memref.transpose %corner (i, j) -> (j, i)
      : memref<3x3xi32, strided<[4, 1]>> to memref<3x3xi32, strided<[1, 4]>>
  %left = memref.subview %device[0, 0] [3, 3] [1, 1] : !Matrix to memref<3x3xi32, strided<[4, 1]>>
  gpu.memcpy %left, %turned : memref<3x3xi32, strided<[4, 1]>>, memref<3x3xi32, strided<[1, 4]>>
  call @show(%device) : (!Matrix) -> ()

  // CHECK-NEXT: ( 7, 3, 7, 7, 3, 7 )
  %three = arith.constant 3 : i8
  %seven = arith.constant 7 : i8
  %bytes = gpu.alloc () : memref<6xi8>
  %some = memref.subview %bytes[1] [2] [3] : memref<6xi8> to memref<2xi8, strided<[3], offset: 1>>
  gpu.memset %bytes, %seven : memref<6xi8>, i8
  gpu.memset %some, %three : memref<2xi8, strided<[3], offset: 1>>, i8
  %back = memref.alloca() : memref<6xi8>
  gpu.memcpy %back, %bytes : memref<6xi8>, memref<6xi8>
  %found = vector.load %back[%c0] : memref<6xi8>, vector<6xi8>
  vector.print %found : vector<6xi8>
  return
}
