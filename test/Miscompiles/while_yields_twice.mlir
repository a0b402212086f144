// A loop passes one tensor on for two of its arguments.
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
  %r:2 = scf.while (%x = %a, %y = %b, %i = %c0) : (tensor<2xi32>, tensor<2xi32>, index) -> (tensor<2xi32>, index) {
    %changed = tensor.insert %nine into %x[%i] : tensor<2xi32>
    %y_v = vector.transfer_read %y[%c0], %pad : tensor<2xi32>, vector<2xi32>
    vector.print %y_v : vector<2xi32>
    %next = arith.addi %i, %c1 : index
    %more = arith.cmpi ult, %next, %c2 : index
    scf.condition(%more) %changed, %next : tensor<2xi32>, index
  } do {
  ^bb0(%x: tensor<2xi32>, %i: index):
    scf.yield %x, %x, %i : tensor<2xi32>, tensor<2xi32>, index
  }
  %r0_v = vector.transfer_read %r#0[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r0_v : vector<2xi32>
  return
}
