// Views of memrefs whose strides upstream gets wrong, or crashes on.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hsaco {

/// What `type` states takes the place of what was computed.
static void replaceWithView(Emitter &b, MemRefType type, Value base,
                            Value offset, ValueRange sizes,
                            ValueRange strides) {
  auto unlessStated = [&](ArrayRef<int64_t> stated, ValueRange computed) {
    SmallVector<OpFoldResult> numbers(computed);
    for (auto [number, known] : llvm::zip(numbers, stated))
      if (ShapedType::isStatic(known))
        number = b.getIndexAttr(known);
    return numbers;
  };
  auto [statedStrides, statedOffset] = type.getStridesAndOffset();
  b.replaceWith(memref::ReinterpretCastOp::create(
                    b, type, base, unlessStated(statedOffset, offset).front(),
                    unlessStated(type.getShape(), sizes),
                    unlessStated(statedStrides, strides))
                    .getResult());
}

/// Where a subview keeps some dimensions of size 1 and drops others, MLIR 22
/// tells them apart by their strides, forgets the steps, and crashes. Which of
/// them is kept changes no address.
static bool expandAmbiguousSubview(memref::SubViewOp op, Emitter &b) {
  MemRefType type = op.getType();
  if (type.getRank() == op.getSourceType().getRank() ||
      !llvm::is_contained(type.getShape(), 1))
    return false;
  auto source = memref::ExtractStridedMetadataOp::create(b, op.getSource());
  Value offset = source.getOffset();
  SmallVector<Value> sizes, strides;
  for (auto [start, size, staticSize, step, stride] :
       llvm::zip(op.getMixedOffsets(), op.getMixedSizes(), op.getStaticSizes(),
                 op.getMixedStrides(), source.getStrides())) {
    offset = b.add(offset, b.mul(b.materialize(start), stride));
    int64_t dim = sizes.size();
    if (dim == type.getRank() || type.getDimSize(dim) != staticSize)
      continue;
    sizes.push_back(b.materialize(size));
    strides.push_back(b.mul(b.materialize(step), stride));
  }
  // Only a subview's own sizes are valid symbols of an affine loop.
  for (Operation *user : op->getUsers())
    if (auto dim = dyn_cast<memref::DimOp>(user))
      if (uint64_t index = dim.getConstantIndex().value_or(-1);
          index < sizes.size())
        dim.replaceAllUsesWith(sizes[index]);
  replaceWithView(b, type, source.getBaseBuffer(), offset, sizes, strides);
  return true;
}

/// MLIR 22 derives the sizes from the source's, and crashes if two of a group
/// are dynamic (llvm/llvm-project 186830).
static bool expandToDynamicSizes(memref::ExpandShapeOp op, Emitter &b) {
  if (op.getType().getNumDynamicDims() < 2 || !op.getSrcType().getRank())
    return false;
  auto source = memref::ExtractStridedMetadataOp::create(b, op.getSrc());
  SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
                         b, b.getLoc(), op.getMixedOutputShape()),
                     strides(sizes.size());
  for (auto [group, innermost] :
       llvm::zip(op.getReassociationIndices(), source.getStrides())) {
    Value stride = innermost;
    for (int64_t dim : llvm::reverse(group)) {
      strides[dim] = stride;
      stride = b.mul(stride, sizes[dim]);
    }
  }
  replaceWithView(b, op.getType(), source.getBaseBuffer(), source.getOffset(),
                  sizes, strides);
  return true;
}

/// The stride of a group is taken from its last dynamic dimension, though that
/// may have the size 1, and then any stride (llvm/llvm-project 61158).
static bool collapseDynamicSizes(memref::CollapseShapeOp op, Emitter &b) {
  if (op.getSrcType().hasStaticShape() ||
      op.getSrcType().getLayout().isIdentity())
    return false;
  auto source = memref::ExtractStridedMetadataOp::create(b, op.getSrc());
  Value one = b.index(1);
  SmallVector<Value> sizes, strides;
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    Value &size = sizes.emplace_back(source.getSizes()[group.front()]),
          &stride = strides.emplace_back(source.getStrides()[group.front()]);
    for (int64_t dim : llvm::drop_begin(group)) {
      Value inner = source.getSizes()[dim];
      size = b.mul(size, inner);
      stride = b.select(b.equal(inner, one), stride, source.getStrides()[dim]);
    }
  }
  replaceWithView(b, op.getType(), source.getBaseBuffer(), source.getOffset(),
                  sizes, strides);
  return true;
}

void populateViewWorkarounds(RewritePatternSet &patterns) {
  addExpansion<memref::SubViewOp>(patterns, expandAmbiguousSubview);
  addExpansion<memref::ExpandShapeOp>(patterns, expandToDynamicSizes);
  addExpansion<memref::CollapseShapeOp>(patterns, collapseDynamicSizes);
}

} // namespace hsaco
