// One tile is unpacked into a column.
// NO WORKAROUND: it is lowered this way in any case.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %tiles = arith.constant dense<[[[1, 2, 3, 4]]]> : tensor<1x1x4xi32>
  %empty = tensor.empty() : tensor<4x1xi32>
  %r = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %empty : tensor<1x1x4xi32> -> tensor<4x1xi32>
  %r_v = vector.transfer_read %r[%c0, %c0], %pad : tensor<4x1xi32>, vector<4x1xi32>
  vector.print %r_v : vector<4x1xi32>
  return
}
