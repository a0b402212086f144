// Each turn of a loop of branches fills another slice of the same tensor.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  cf.br ^bb1(%c0 : index)
^bb1(%i: index):
  %slice = tensor.extract_slice %a[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
  %filled = linalg.fill ins(%nine : i32) outs(%slice : tensor<1xi32>) -> tensor<1xi32>
  %r = tensor.insert_slice %filled into %a[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %r_v = vector.transfer_read %r[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r_v : vector<2xi32>
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %c2 : index
  cf.cond_br %more, ^bb1(%next : index), ^bb2
^bb2:
  return
}
