// Subviews and vector shuffles of the shapes on which upstream crashes or
// hangs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hsaco {

/// Where a subview keeps some dimensions of size 1 and drops others, MLIR 22
/// tells them apart by their strides, forgets the steps, and crashes. Which of
/// them is kept changes no address.
static bool expandAmbiguousSubview(memref::SubViewOp op, Emitter &b) {
  MemRefType type = op.getType();
  if (type.getRank() == op.getSourceType().getRank() ||
      !llvm::is_contained(type.getShape(), 1))
    return false;
  auto toValue = [&](OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(b, b.getLoc(), number);
  };
  auto unlessStated = [&](int64_t stated, Value computed) -> OpFoldResult {
    if (ShapedType::isDynamic(stated))
      return computed;
    return b.getIndexAttr(stated);
  };
  auto source = memref::ExtractStridedMetadataOp::create(b, op.getSource());
  auto [statedStrides, statedOffset] = type.getStridesAndOffset();
  Value offset = source.getOffset();
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [start, size, staticSize, step, stride] :
       llvm::zip(op.getMixedOffsets(), op.getMixedSizes(), op.getStaticSizes(),
                 op.getMixedStrides(), source.getStrides())) {
    offset = b.add(offset, b.mul(toValue(start), stride));
    int64_t dim = sizes.size();
    if (dim == type.getRank() || type.getDimSize(dim) != staticSize)
      continue;
    sizes.push_back(size);
    strides.push_back(
        unlessStated(statedStrides[dim], b.mul(toValue(step), stride)));
  }
  b.replaceWith(memref::ReinterpretCastOp::create(
                    b, type, source.getBaseBuffer(),
                    unlessStated(statedOffset, offset), sizes, strides)
                    .getResult());
  return true;
}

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
  addExpansion<memref::SubViewOp>(patterns, expandAmbiguousSubview);
  addExpansion<vector::ShuffleOp>(patterns, expandShuffle);
  addExpansion<vector::TransposeOp>(patterns, removeIdleTranspose);
}

} // namespace hsaco
