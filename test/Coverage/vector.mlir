// RUN: cat %s %S/Inputs/both-sides.mlir > %t.mlir
// RUN: %{run} %t.mlir | FileCheck %s --match-full-lines
// RUN: %{rdna} %t.mlir --index-bitwidth=32 | FileCheck %s --match-full-lines

!Result = vector<4xi32>
!Out = memref<17x!Result>
!Square = vector<2x2xi32>
!Table = memref<3x4xi32>

memref.global "private" constant @table : !Table =
    dense<[[10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]]>

func.func @compute(%c3: index, %out: !Out) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.subi %c3, %c1 : index
  %pad = arith.constant -1 : i32
  %pads = arith.constant dense<-1> : !Square
  %table = memref.get_global @table : !Table

  %edge = vector.transfer_read %table[%c1, %c3], %pad : !Table, !Square
  %edge_flat = vector.shape_cast %edge : !Square to !Result
  // CHECK-COUNT-2: ( 23, -1, 33, -1 )
  affine.store %edge_flat, %out[0] : !Out
  %turned = vector.transfer_read %table[%c2, %c1], %pad
      {permutation_map = affine_map<(i, j) -> (j, i)>} : !Table, !Square
  %turned_flat = vector.shape_cast %turned : !Square to !Result
  // CHECK-COUNT-2: ( 31, -1, 32, -1 )
  affine.store %turned_flat, %out[1] : !Out
  %spread = vector.transfer_read %table[%c0, %c2], %pad
      {permutation_map = affine_map<(i, j) -> (i, 0)>, in_bounds = [true, true]} : !Table, !Square
  %spread_flat = vector.shape_cast %spread : !Square to !Result
  // CHECK-COUNT-2: ( 12, 12, 22, 22 )
  affine.store %spread_flat, %out[2] : !Out

  %top = vector.create_mask %c1, %c3 : vector<2x2xi1>
  %masked = vector.mask %top {
    vector.transfer_read %table[%c0, %c2], %pad : !Table, !Square
  } : vector<2x2xi1> -> !Square
  %masked_flat = vector.shape_cast %masked : !Square to !Result
  // CHECK-COUNT-2: ( 12, 13, -1, -1 )
  affine.store %masked_flat, %out[3] : !Out
  %a = vector.load %table[%c0, %c2] : !Table, !Square
  %a_flat = vector.shape_cast %a : !Square to !Result
  // CHECK-COUNT-2: ( 12, 13, 22, 23 )
  affine.store %a_flat, %out[4] : !Out
  %b = vector.maskedload %table[%c1, %c2], %top, %pads : !Table, vector<2x2xi1>, !Square into !Square
  %b_flat = vector.shape_cast %b : !Square to !Result
  // CHECK-COUNT-2: ( 22, 23, -1, -1 )
  affine.store %b_flat, %out[5] : !Out

  %product = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %pads : !Square, !Square into !Square
  %product_flat = vector.shape_cast %product : !Square to !Result
  // CHECK-COUNT-2: ( 250, 262, 460, 482 )
  affine.store %product_flat, %out[6] : !Out
  %transposed = vector.transpose %a, [1, 0] : !Square to !Square
  %transposed_flat = vector.shape_cast %transposed : !Square to !Result
  // CHECK-COUNT-2: ( 12, 22, 13, 23 )
  affine.store %transposed_flat, %out[7] : !Out

  %all = vector.load %table[%c0, %c0] : !Table, vector<3x4xi32>
  %sums = vector.multi_reduction <add>, %all, %a_flat [0] : vector<3x4xi32> to !Result
  // CHECK-COUNT-2: ( 72, 76, 88, 92 )
  affine.store %sums, %out[8] : !Out
  %first_three = vector.create_mask %c3 : vector<4xi1>
  %least = vector.reduction <minsi>, %sums : !Result into i32
  %most = vector.mask %first_three {
    vector.reduction <maxsi>, %sums : !Result into i32
  } : vector<4xi1> -> i32
  %bounds = vector.from_elements %least, %most : vector<2xi32>
  %woven = vector.interleave %bounds, %bounds : vector<2xi32> -> !Result
  // CHECK-COUNT-2: ( 72, 72, 88, 88 )
  affine.store %woven, %out[9] : !Out
  %start = arith.constant dense<0> : vector<i32>
  %scan, %last = vector.scan <add>, %a_flat, %start {inclusive = true, reduction_dim = 0} : !Result, vector<i32>
  // CHECK-COUNT-2: ( 12, 25, 47, 70 )
  affine.store %scan, %out[10] : !Out

  %offsets = arith.constant dense<[[3, 0], [2, 1]]> : !Square
  %gathered = vector.gather %table[%c2, %c0] [%offsets], %top, %a : !Table, !Square, vector<2x2xi1>, !Square into !Square
  %gathered_flat = vector.shape_cast %gathered : !Square to !Result
  // CHECK-COUNT-2: ( 33, 30, 22, 23 )
  affine.store %gathered_flat, %out[11] : !Out

  %buffer = memref.alloca() : memref<2x4xi32>
  %zeros = arith.constant dense<0> : vector<2x4xi32>
  vector.store %zeros, %buffer[%c0, %c0] : memref<2x4xi32>, vector<2x4xi32>
  vector.scatter %buffer[%c0, %c0] [%offsets], %top, %a : memref<2x4xi32>, !Square, vector<2x2xi1>, !Square
  %scattered = vector.load %buffer[%c0, %c0] : memref<2x4xi32>, !Result
  // CHECK-COUNT-2: ( 13, 0, 0, 12 )
  affine.store %scattered, %out[12] : !Out
  vector.transfer_write %a, %buffer[%c1, %c3] : !Square, memref<2x4xi32>
  %some = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  vector.compressstore %buffer[%c1, %c0], %some, %sums : memref<2x4xi32>, vector<4xi1>, !Result
  %written = vector.load %buffer[%c1, %c0] : memref<2x4xi32>, !Result
  // CHECK-COUNT-2: ( 76, 92, 0, 12 )
  affine.store %written, %out[13] : !Out

  %bytes = arith.trunci %all : vector<3x4xi32> to vector<3x4xi8>
  %columns = vector.transpose %bytes, [1, 0] : vector<3x4xi8> to vector<4x3xi8>
  %weights = arith.constant dense<[100, 1, -2]> : vector<3xi8>
  %mixed = vector.contract {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      %columns, %weights, %woven : vector<4x3xi8>, vector<3xi8> into !Result
  // CHECK-COUNT-2: ( 1032, 1131, 1246, 1345 )
  affine.store %mixed, %out[14] : !Out
  %smallest = vector.contract {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"], kind = #vector.kind<minsi>}
      %columns, %weights, %woven : vector<4x3xi8>, vector<3xi8> into !Result
  // CHECK-COUNT-2: ( -60, -62, -64, -66 )
  affine.store %smallest, %out[15] : !Out
  %changed = vector.insert %pad, %all[%c2, %c3] : i32 into vector<3x4xi32>
  %row = vector.extract %changed[%c2] : !Result from vector<3x4xi32>
  // CHECK-COUNT-2: ( 30, 31, 32, -1 )
  affine.store %row, %out[16] : !Out
  %count = arith.constant 17 : index
  return %count : index
}
