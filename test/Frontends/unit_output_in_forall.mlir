// Each block writes its whole tile through an output map with a constant for a dimension of size 1.
!t = tensor<1x32768xi32>
func.func @main() {
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<2x32768xi32>
  %r = scf.forall (%i) in (2) shared_outs(%o = %e) -> tensor<2x32768xi32> {
    %to = tensor.extract_slice %o[%i, 0] [1, 32768] [1, 1] : tensor<2x32768xi32> to !t
    %u = linalg.generic {indexing_maps = [affine_map<(j) -> (0, j)>], iterator_types = ["parallel"]} outs(%to : !t) {
    ^bb0(%unread: i32):
      %j = linalg.index 0 : index
      %x = arith.index_cast %j : index to i32
      linalg.yield %x : i32
    } -> !t
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[%i, 0] [1, 32768] [1, 1] : !t into tensor<2x32768xi32>
    }
  } {mapping = [#gpu.block<x>]}
  %v = tensor.extract %r[%c1, %c1] : tensor<2x32768xi32>
  vector.print %v : i32
  return
}
