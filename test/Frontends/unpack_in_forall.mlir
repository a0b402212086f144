// Each block unpacks one tile, whose last rows and columns are padding.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %p = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %s0 = tensor.empty() : tensor<2x1x256x256xi32>
  %s = linalg.fill ins(%one : i32) outs(%s0 : tensor<2x1x256x256xi32>) -> tensor<2x1x256x256xi32>
  %e = tensor.empty() : tensor<512x250xi32>
  %r = scf.forall (%i) in (2) shared_outs(%o = %e) -> tensor<512x250xi32> {
    %at = affine.apply affine_map<(i) -> (i * 256)>(%i)
    %tile = tensor.extract_slice %s[%i, 0, 0, 0] [1, 1, 256, 256] [1, 1, 1, 1] : tensor<2x1x256x256xi32> to tensor<1x1x256x256xi32>
    %to = tensor.extract_slice %o[%at, 0] [256, 250] [1, 1] : tensor<512x250xi32> to tensor<256x250xi32>
    %u = linalg.unpack %tile inner_dims_pos = [0, 1] inner_tiles = [256, 256] into %to : tensor<1x1x256x256xi32> -> tensor<256x250xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[%at, 0] [256, 250] [1, 1] : tensor<256x250xi32> into tensor<512x250xi32>
    }
  } {mapping = [#gpu.block<x>]}
  %v = vector.transfer_read %r[%c4, %c0], %p : tensor<512x250xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
