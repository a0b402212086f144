// A batch-reduce product of bytes that are cast as unsigned.
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %a = arith.constant dense<-1> : tensor<1x1x1xi8>
  %zero = arith.constant dense<0> : tensor<1x1xi32>
  %r = linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %a : tensor<1x1x1xi8>, tensor<1x1x1xi8>) outs(%zero : tensor<1x1xi32>) -> tensor<1x1xi32>
  %r_v = vector.transfer_read %r[%c0, %c0], %pad : tensor<1x1xi32>, vector<1x1xi32>
  vector.print %r_v : vector<1x1xi32>
  return
}
