// A loop changes its argument, and starts its next turn with a tensor from outside.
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
  %r = scf.while (%x = %a, %i = %c0) : (tensor<2xi32>, index) -> index {
    %changed = tensor.insert %nine into %x[%i] : tensor<2xi32>
    %changed_v = vector.transfer_read %changed[%c0], %pad : tensor<2xi32>, vector<2xi32>
    vector.print %changed_v : vector<2xi32>
    %next = arith.addi %i, %c1 : index
    %more = arith.cmpi ult, %next, %c2 : index
    scf.condition(%more) %next : index
  } do {
  ^bb0(%i: index):
    scf.yield %b, %i : tensor<2xi32>, index
  }
  %b_v = vector.transfer_read %b[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %b_v : vector<2xi32>
  return
}
