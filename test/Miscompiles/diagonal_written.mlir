// A linalg.generic that writes only the diagonal of its output.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %x = arith.constant dense<[10, 20]> : tensor<2xi32>
  %y = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%y : tensor<2x2xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<2x2xi32>
  %r_v = vector.transfer_read %r[%c0, %c0], %pad : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %r_v : vector<2x2xi32>
  return
}
