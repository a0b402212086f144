// A branch chooses between two tensors for one block.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  %b_k = arith.constant dense<[4, 5]> : tensor<2xi32>
  %b = bufferization.alloc_tensor() copy(%b_k) : tensor<2xi32>
  %less = arith.cmpi ult, %c2, %c1 : index
  cf.cond_br %less, ^bb1(%a : tensor<2xi32>), ^bb1(%b : tensor<2xi32>)
^bb1(%x: tensor<2xi32>):
  %r = tensor.insert %nine into %x[%c0] : tensor<2xi32>
  %r_v = vector.transfer_read %r[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r_v : vector<2xi32>
  %b_v = vector.transfer_read %b[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %b_v : vector<2xi32>
  return
}
