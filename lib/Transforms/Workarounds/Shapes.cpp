// Shuffles and transposes of the shapes on which upstream crashes or hangs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hsaco {

/// MLIR 22 crashes on some shuffles of 0-d and n-D vectors.
static bool expandShuffle(vector::ShuffleOp op, Emitter &b) {
  VectorType first = op.getV1VectorType();
  if (first.getRank() == 1)
    return false;
  int64_t firstCount = first.getRank() ? first.getDimSize(0) : 1;
  Value result = b.zero(op.getType());
  for (auto [to, from] : llvm::enumerate(op.getMask())) {
    if (from == vector::ShuffleOp::kPoisonIndex)
      continue;
    bool isFirst = from < firstCount;
    SmallVector<int64_t> position(first.getRank() != 0,
                                  isFirst ? from : from - firstCount);
    Value row = vector::ExtractOp::create(b, isFirst ? op.getV1() : op.getV2(),
                                          position);
    result = vector::InsertOp::create(b, row, result, to);
  }
  b.replaceWith(result);
  return true;
}

/// MLIR 22 lowers a transpose of a 0-d vector to itself, without end.
static bool removeIdleTranspose(vector::TransposeOp op, Emitter &b) {
  if (!llvm::is_sorted(op.getPermutation()))
    return false;
  b.replaceWith(op.getVector());
  return true;
}

void populateShapeWorkarounds(RewritePatternSet &patterns) {
  addExpansion<vector::ShuffleOp>(patterns, expandShuffle);
  addExpansion<vector::TransposeOp>(patterns, removeIdleTranspose);
}

} // namespace hsaco
