// A write of the first row of a square tensor, and a transposed write that covers part of one.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %old = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %row = arith.constant dense<9> : vector<2xi32>
  %new = vector.transfer_write %row, %old[%c0, %c0] : vector<2xi32>, tensor<2x2xi32>
  %new_v = vector.transfer_read %new[%c0, %c0], %pad : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %new_v : vector<2x2xi32>
  %wide = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %tile = arith.constant dense<9> : vector<2x3xi32>
  %turned = vector.transfer_write %tile, %wide[%c0, %c0] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x3xi32>, tensor<2x3xi32>
  %turned_v = vector.transfer_read %turned[%c0, %c0], %pad : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %turned_v : vector<2x3xi32>
  return
}
