// A function returns a constant tensor, which a caller that has a buffer of its own doubles.
func.func @table() -> tensor<2xi32> {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  return %t : tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %own = memref.alloc() : memref<1xi32>
  scf.for %i = %c0 to %c2 step %c1 {
    %t = func.call @table() : () -> tensor<2xi32>
    %twice = arith.addi %t, %t : tensor<2xi32>
    %twice_v = vector.transfer_read %twice[%c0], %pad : tensor<2xi32>, vector<2xi32>
    vector.print %twice_v : vector<2xi32>
  }
  return
}
