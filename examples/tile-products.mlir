// A schedule that gives each block a tile of 2 by 2 of each matrix product.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%program: !transform.any_op {transform.readonly}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %program
      : (!transform.any_op) -> !transform.any_op
    %tiles, %loops = transform.structured.tile_using_forall %products tile_sizes [2, 2]
      (mapping = [#gpu.block<y>, #gpu.block<x>])
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
