// The iterations of a parallel loop each change the same tensor.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %a_k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = bufferization.alloc_tensor() copy(%a_k) : tensor<2xi32>
  %sums = memref.alloc() : memref<2xi32>
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %r = tensor.insert %nine into %a[%i] : tensor<2xi32>
    %first = tensor.extract %r[%c0] : tensor<2xi32>
    %second = tensor.extract %r[%c1] : tensor<2xi32>
    %sum = arith.addi %first, %second : i32
    memref.store %sum, %sums[%i] : memref<2xi32>
  }
  %sums_v = vector.load %sums[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %sums_v : vector<2xi32>
  return
}
