// A function returns one tensor twice, and the caller changes one of the results.
func.func @pair(%x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %t = tensor.splat %x : tensor<2xi32>
  return %t, %t : tensor<2xi32>, tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %r:2 = func.call @pair(%five) : (i32) -> (tensor<2xi32>, tensor<2xi32>)
  %twice = arith.addi %r#0, %r#0 : tensor<2xi32>
  %twice_v = vector.transfer_read %twice[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %twice_v : vector<2xi32>
  %r1_v = vector.transfer_read %r#1[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r1_v : vector<2xi32>
  return
}
