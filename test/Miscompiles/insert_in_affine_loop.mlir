// Each turn of an affine loop changes another element of the same tensor.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  affine.for %i = 0 to 2 {
    %r = tensor.insert %nine into %a[%i] : tensor<2xi32>
    %r_v = vector.transfer_read %r[%c0], %pad : tensor<2xi32>, vector<2xi32>
    vector.print %r_v : vector<2xi32>
  }
  return
}
