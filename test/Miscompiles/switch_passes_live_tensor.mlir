// A block changes the tensor that a switch gives it, which is still needed.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  cf.switch %nine : i32, [default: ^bb2, 9: ^bb1(%a : tensor<2xi32>)]
^bb1(%x: tensor<2xi32>):
  %r = tensor.insert %nine into %x[%c0] : tensor<2xi32>
  %r_v = vector.transfer_read %r[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r_v : vector<2xi32>
  cf.br ^bb2
^bb2:
  %a_v = vector.transfer_read %a[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %a_v : vector<2xi32>
  return
}
