// softmax(Q K^T / sqrt(d)) V for four tokens of two features, in linalg on tensors.
!tokens = tensor<4x2xf32>
!scores = tensor<4x4xf32>

func.func @attention(%q: !tokens, %k: !tokens, %v: !tokens) -> !tokens {
  %empty = tensor.empty() : tensor<2x4xf32>
  %keys = linalg.transpose ins(%k : !tokens) outs(%empty : tensor<2x4xf32>) permutation = [1, 0]
  %no_scores = arith.constant dense<0.0> : !scores
  %products = linalg.matmul ins(%q, %keys : !tokens, tensor<2x4xf32>) outs(%no_scores : !scores) -> !scores
  %scale = arith.constant dense<0.70710678> : !scores
  %scores = arith.mulf %products, %scale : !scores
  %weights = linalg.softmax dimension(1) ins(%scores : !scores) outs(%no_scores : !scores) -> !scores
  %no_tokens = arith.constant dense<0.0> : !tokens
  %mixed = linalg.matmul ins(%weights, %v : !scores, !tokens) outs(%no_tokens : !tokens) -> !tokens
  return %mixed : !tokens
}

func.func @main() {
  %q = arith.constant dense<[[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]> : !tokens
  %k = arith.constant dense<[[2.0, 0.0], [0.0, 2.0], [1.0, 1.0], [-1.0, 0.0]]> : !tokens
  %v = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]> : !tokens
  %mixed = call @attention(%q, %k, %v) : (!tokens, !tokens, !tokens) -> !tokens

  %c0 = arith.constant 0 : index
  %padding = arith.constant 0.0 : f32
  %values = vector.transfer_read %mixed[%c0, %c0], %padding : !tokens, vector<4x2xf32>
  vector.print %values : vector<4x2xf32>
  return
}
