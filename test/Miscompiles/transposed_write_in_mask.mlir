// A transposed write to a tensor, under `vector.mask`.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %old = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %values = arith.constant dense<[[5, 6], [7, 8]]> : vector<2x2xi32>
  %mask = vector.create_mask %c1, %c2 : vector<2x2xi1>
  %new = vector.mask %mask {
    vector.transfer_write %values, %old[%c0, %c0] {permutation_map = affine_map<(i, j) -> (j, i)>}
      : vector<2x2xi32>, tensor<2x2xi32>
  } : vector<2x2xi1> -> tensor<2x2xi32>
  %new_v = vector.transfer_read %new[%c0, %c0], %pad : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %new_v : vector<2x2xi32>
  return
}
