// A linalg.map whose body reads the element of its output.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %x = arith.constant dense<[1, 2]> : tensor<2xi32>
  %y = arith.constant dense<[10, 20]> : tensor<2xi32>
  %r = linalg.map ins(%x : tensor<2xi32>) outs(%y : tensor<2xi32>) (%a: i32, %b: i32) {
    %sum = arith.addi %a, %b : i32
    linalg.yield %sum : i32
  }
  %r_v = vector.transfer_read %r[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %r_v : vector<2xi32>
  return
}
