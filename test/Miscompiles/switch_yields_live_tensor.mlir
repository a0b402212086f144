// The result of a switch is doubled, while the tensor that it yields is still needed.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  %chosen = scf.index_switch %c1 -> tensor<2xi32>
  case 1 {
    scf.yield %a : tensor<2xi32>
  }
  default {
    scf.yield %a : tensor<2xi32>
  }
  %twice = arith.addi %chosen, %chosen : tensor<2xi32>
  %twice_v = vector.transfer_read %twice[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %twice_v : vector<2xi32>
  %a_v = vector.transfer_read %a[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %a_v : vector<2xi32>
  return
}
