// Keeps unsound folders from running.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// MLIR's drivers fold every operation that they visit, and several folders of
// MLIR 22 change the result:
// - `complex`: (a - b) + b, log(exp z) and others, with no fast-math flag
//   (llvm/llvm-project 212781, 221384);
// - `vector.multi_reduction` over no dimension (129415);
// - `memref.extract_strided_metadata` of a `memref.cast`, which replaces values
//   behind the back of a dialect conversion.
// LLVM folds all that matters for the code, so the lowering turns folding off
// and keeps only the folders that stop unrolled vector code from swelling.

#include "Workarounds.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hsaco {

static LogicalResult foldExtract(vector::ExtractOp op,
                                 PatternRewriter &rewriter) {
  SmallVector<Value> results;
  if (op->use_empty() || failed(rewriter.tryFold(op, results)))
    return failure();
  if (results.empty())
    rewriter.modifyOpInPlace(op, [] {});
  else
    rewriter.replaceOp(op, results);
  return success();
}

/// Upstream's patterns count on these being gone.
template <typename Op>
static LogicalResult foldIdentity(Op op, PatternRewriter &rewriter) {
  if (op.getSource().getType() != op.getType())
    return failure();
  rewriter.replaceOp(op, op.getSource());
  return success();
}

static LogicalResult foldWholeInsert(vector::InsertOp op,
                                     PatternRewriter &rewriter) {
  if (op.getValueToStoreType() != op.getType())
    return failure();
  rewriter.replaceOp(op, op.getValueToStore());
  return success();
}

void populateTrustedFolds(RewritePatternSet &patterns) {
  patterns.add(foldWholeInsert, /*benefit=*/3);
  patterns.add(foldIdentity<vector::BitCastOp>, /*benefit=*/3);
  patterns.add(foldIdentity<vector::BroadcastOp>, /*benefit=*/3);
  patterns.add(foldIdentity<vector::ShapeCastOp>, /*benefit=*/3);
  patterns.add(foldExtract, /*benefit=*/3);
}

} // namespace hsaco
