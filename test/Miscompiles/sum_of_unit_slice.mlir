// A sum of a stepped slice that keeps one dimension of size 1 and drops another.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %a_k = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2x2x2xi32>
  %n = arith.addi %c1, %c1 : index
  %s = tensor.extract_slice %a[1, 0, 1] [1, %n, 1] [1, 1, 2] : tensor<2x2x2xi32> to tensor<?x1xi32>
  %r = arith.addi %s, %s : tensor<?x1xi32>
  %r_v = vector.transfer_read %r[%c0, %c0], %pad : tensor<?x1xi32>, vector<2x1xi32>
  vector.print %r_v : vector<2x1xi32>
  return
}
