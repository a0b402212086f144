// Each element of a new tensor is computed from its own changed copy of another.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  %sums = tensor.generate {
  ^bb0(%i: index):
    %r = tensor.insert %nine into %a[%i] : tensor<2xi32>
    %first = tensor.extract %r[%c0] : tensor<2xi32>
    %second = tensor.extract %r[%c1] : tensor<2xi32>
    %sum = arith.addi %first, %second : i32
    tensor.yield %sum : i32
  } : tensor<2xi32>
  %sums_v = vector.transfer_read %sums[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %sums_v : vector<2xi32>
  return
}
