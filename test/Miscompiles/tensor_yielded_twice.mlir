// A loop yields one new tensor for two of its arguments.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  %b_k = arith.constant dense<[4, 5]> : tensor<2xi32>
  %b = bufferization.alloc_tensor() copy(%b_k) : tensor<2xi32>
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a, %y = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %twice = arith.addi %x, %x : tensor<2xi32>
    %empty = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%twice, %y : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %sum, %sum : tensor<2xi32>, tensor<2xi32>
  }
  %r0_v = vector.transfer_read %r#0[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r0_v : vector<2xi32>
  return
}
