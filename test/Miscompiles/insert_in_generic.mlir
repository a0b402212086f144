// The body of a linalg operation changes a tensor from outside.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %sums = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<2xi32>) {
  ^bb0(%unread: i32):
    %i = linalg.index 0 : index
    %r = tensor.insert %nine into %a[%i] : tensor<2xi32>
    %first = tensor.extract %r[%c0] : tensor<2xi32>
    %second = tensor.extract %r[%c1] : tensor<2xi32>
    %sum = arith.addi %first, %second : i32
    linalg.yield %sum : i32
  } -> tensor<2xi32>
  %sums_v = vector.transfer_read %sums[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %sums_v : vector<2xi32>
  return
}
