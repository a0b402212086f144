// Vector accesses that are not a plain run of bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// MLIR 22 permutes the mask and the bounds of a permuted or broadcast transfer
// wrongly, ignores the last stride in masked loads and stores, and refuses 0-d
// transfers of strided memrefs. And LLVM packs the bits of a vector's elements,
// whereas each element of a memref takes whole bytes.

#include "../Expansions.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace hsaco {

/// Whether neighbours in the last dimension lie as they do in an LLVM vector.
static bool isLaidOutAsVector(MemRefType type) {
  return type.isLastDimUnitStride() && fillsItsBytes(type.getElementType());
}

/// `condition` may be null.
static Value loadIf(Value condition, Value memref, ValueRange indices,
                    Value otherwise, Emitter &b) {
  auto load = [&]() -> Value {
    return memref::LoadOp::create(b, memref, indices);
  };
  return condition ? b.ifThenElse(condition, load, otherwise) : load();
}

static void storeIf(Value condition, Value value, Value memref,
                    ValueRange indices, Emitter &b) {
  auto store = [&] { memref::StoreOp::create(b, value, memref, indices); };
  condition ? b.ifThen(condition, store) : store();
}

//===----------------------------------------------------------------------===//
// Transfers
//===----------------------------------------------------------------------===//

namespace {
/// A dimension of the vector that runs along one of the memref.
struct Axis {
  unsigned ofMemRef, ofVector;
};
} // namespace

/// In the memref's order, which is also the mask's.
static SmallVector<Axis> axesOf(VectorTransferOpInterface op) {
  SmallVector<Axis> axes;
  for (auto [position, result] :
       llvm::enumerate(op.getPermutationMap().getResults()))
    if (auto dim = dyn_cast<AffineDimExpr>(result))
      axes.push_back({dim.getPosition(), unsigned(position)});
  llvm::sort(axes, [](Axis a, Axis b) { return a.ofMemRef < b.ofMemRef; });
  return axes;
}

static Value reshape(Value vector, ArrayRef<int64_t> shape, Emitter &b) {
  auto type = cast<VectorType>(vector.getType());
  if (type.getShape() == shape)
    return vector;
  return vector::ShapeCastOp::create(
      b, VectorType::get(shape, type.getElementType()), vector);
}

static Value transpose(Value vector, ArrayRef<int64_t> order, Emitter &b) {
  if (llvm::is_sorted(order))
    return vector;
  return vector::TransposeOp::create(b, vector, order);
}

Value arrangeAsResult(vector::TransferReadOp op, Value inMemoryOrder,
                      Emitter &b) {
  VectorType result = op.getVectorType();
  SmallVector<Axis> axes = axesOf(op);
  // Broadcast dimensions can only be added in front.
  SmallVector<int64_t> shape, order(result.getRank());
  auto append = [&](unsigned dim) {
    order[dim] = shape.size();
    shape.push_back(result.getDimSize(dim));
  };
  for (unsigned dim : llvm::seq(result.getRank()))
    if (op.isBroadcastDim(dim))
      append(dim);
  for (Axis axis : axes)
    append(axis.ofVector);
  Value value = inMemoryOrder;
  if (!axes.empty())
    value = reshape(value, ArrayRef(shape).take_back(axes.size()), b);
  if (axes.size() != shape.size())
    value = vector::BroadcastOp::create(
        b, VectorType::get(shape, getElementTypeOrSelf(value)), value);
  return transpose(value, order, b);
}

/// Calls `access` with each position in the vector, the indices of its element,
/// and whether to access that, which is null if it always is.
static void
forEachAccess(VectorTransferOpInterface op, Emitter &b,
              function_ref<void(ArrayRef<int64_t>, ValueRange, Value)> access) {
  SmallVector<Axis> axes = axesOf(op);
  forEachPosition(
      op.getVectorType().getShape().take_front(op.getTransferRank()),
      [&](ArrayRef<int64_t> position) {
        SmallVector<Value> indices(op.getIndices());
        SmallVector<int64_t> inMask;
        Value condition;
        auto require = [&](Value holds) {
          condition = condition ? b.bitAnd(condition, holds) : holds;
        };
        for (auto [ofMemRef, ofVector] : axes) {
          Value &index = indices[ofMemRef];
          index = b.add(index, b.index(position[ofVector]));
          inMask.push_back(position[ofVector]);
          if (!op.isDimInBounds(ofVector))
            require(b.less(index,
                           memref::DimOp::create(b, op.getBase(), ofMemRef)));
        }
        if (Value mask = op.getMask()) {
          inMask.resize(cast<VectorType>(mask.getType()).getRank());
          require(vector::ExtractOp::create(b, mask, inMask));
        }
        access(position, indices, condition);
      });
}

static bool mustGoByElements(VectorTransferOpInterface op) {
  auto type = cast<MemRefType>(op.getShapedType());
  SmallVector<Axis> axes = axesOf(op);
  return axes.empty() || axes.back().ofMemRef != type.getRank() - 1 ||
         isa<VectorType>(type.getElementType()) || !isLaidOutAsVector(type);
}

namespace {
/// The operands of an unpermuted transfer of the same elements as `op`. It has
/// a size of 1 in the dimensions that `op` skips.
struct PlainTransfer {
  PlainTransfer(VectorTransferOpInterface op, Emitter &b) {
    SmallVector<Axis> axes = axesOf(op);
    unsigned rank = op.getShapedType().getRank(), first = axes[0].ofMemRef;
    SmallVector<int64_t> shape(rank - first, 1);
    SmallVector<bool> isInBounds(rank - first, true);
    for (auto [ofMemRef, ofVector] : axes) {
      shape[ofMemRef - first] = op.getVectorType().getDimSize(ofVector);
      isInBounds[ofMemRef - first] = op.isDimInBounds(ofVector);
    }
    type = VectorType::get(shape, op.getVectorType().getElementType());
    map = AffineMapAttr::get(
        AffineMap::getMinorIdentityMap(rank, rank - first, b.getContext()));
    inBounds = b.getBoolArrayAttr(isInBounds);
    if (op.getMask())
      mask = reshape(op.getMask(), shape, b);
  }

  VectorType type;
  AffineMapAttr map;
  ArrayAttr inBounds;
  Value mask;
};
} // namespace

/// If the only user of an n-D read is an insert, MLIR 22 builds the rows in the
/// insert's destination, at the place of the read. It does not check that the
/// destination and the position exist there, or that the destination is not the
/// read itself, and it leaves rows that are out of bounds without their
/// padding.
static bool cannotBuildInDestination(vector::TransferReadOp op) {
  if (op.getVectorType().getRank() < 2 || !op->hasOneUse())
    return false;
  auto insert = dyn_cast<vector::InsertOp>(*op->user_begin());
  if (!insert)
    return false;
  Operation *destination = insert.getDest().getDefiningOp();
  return op.hasOutOfBoundsDim() || insert.hasDynamicPosition() ||
         insert->getBlock() != op->getBlock() ||
         (destination && destination->getBlock() == op->getBlock() &&
          !destination->isBeforeInBlock(op));
}

static bool lowerRead(vector::TransferReadOp op, Emitter &b) {
  if (!isa<MemRefType>(op.getShapedType()))
    return false;
  if (mustGoByElements(op) || cannotBuildInDestination(op)) {
    Value result = b.zero(op.getVectorType());
    forEachAccess(op, b, [&](auto position, auto indices, Value condition) {
      Value element =
          loadIf(condition, op.getBase(), indices, op.getPadding(), b);
      result = vector::InsertOp::create(b, element, result, position);
    });
    b.replaceWith(result);
    return true;
  }
  if (op.getPermutationMap().isMinorIdentity())
    return false;
  PlainTransfer plain(op, b);
  Value read = vector::TransferReadOp::create(
      b, plain.type, op.getBase(), op.getIndices(), plain.map, op.getPadding(),
      plain.mask, plain.inBounds);
  b.replaceWith(arrangeAsResult(op, read, b));
  return true;
}

static bool lowerWrite(vector::TransferWriteOp op, Emitter &b) {
  if (!isa<MemRefType>(op.getShapedType()))
    return false;
  if (mustGoByElements(op)) {
    forEachAccess(op, b, [&](auto position, auto indices, Value condition) {
      storeIf(condition, vector::ExtractOp::create(b, op.getVector(), position),
              op.getBase(), indices, b);
    });
  } else if (op.getPermutationMap().isMinorIdentity()) {
    return false;
  } else {
    PlainTransfer plain(op, b);
    auto order = llvm::map_to_vector(
        axesOf(op), [](Axis axis) -> int64_t { return axis.ofVector; });
    Value value =
        reshape(transpose(op.getVector(), order, b), plain.type.getShape(), b);
    vector::TransferWriteOp::create(b, value, op.getBase(), op.getIndices(),
                                    plain.map, plain.mask, plain.inBounds);
  }
  b.replaceWith({});
  return true;
}

//===----------------------------------------------------------------------===//
// Other accesses
//===----------------------------------------------------------------------===//

template <typename Op>
static bool lowerAsTransfer(Op op, Emitter &b) {
  return !isLaidOutAsVector(op.getMemRefType()) && rewriteAsTransfer(op, b);
}

static Value toIndex(Value number, Emitter &b) {
  auto type = dyn_cast<IntegerType>(number.getType());
  if (!type)
    return number;
  Value bits = b.viewAs(number, b.getIntegerType(type.getWidth()));
  if (type.isUnsigned())
    return arith::IndexCastUIOp::create(b, b.getIndexType(), bits);
  return arith::IndexCastOp::create(b, b.getIndexType(), bits);
}

/// Visits the lanes of a gather, scatter, expanding load or compressing store.
/// The first two have `offsets`, and the others go on by one for each set lane.
static void
forEachLane(Value mask, ValueRange origin, Value offsets, Emitter &b,
            function_ref<void(ArrayRef<int64_t>, ValueRange, Value)> access) {
  SmallVector<Value> indices(origin);
  forEachPosition(cast<VectorType>(mask.getType()).getShape(),
                  [&](ArrayRef<int64_t> position) {
                    Value isSet = vector::ExtractOp::create(b, mask, position);
                    if (offsets) {
                      Value offset =
                          vector::ExtractOp::create(b, offsets, position);
                      indices.back() = b.add(origin.back(), toIndex(offset, b));
                    }
                    access(position, indices, isSet);
                    if (!offsets)
                      indices.back() = b.add(indices.back(),
                                             b.resize(isSet, b.getIndexType()));
                  });
}

/// Upstream also takes unsigned offsets to be signed, and expands and
/// compresses only vectors of one dimension.
template <typename Op>
static bool needsLanes(Op op, Value offsets) {
  auto type = dyn_cast<MemRefType>(op.getBase().getType());
  return type && type.getRank() &&
         (!isLaidOutAsVector(type) ||
          (offsets ? getElementTypeOrSelf(offsets).isUnsignedInteger()
                   : op.getVectorType().getRank() > 1));
}

template <typename Op>
static bool loadLanes(Op op, ValueRange origin, Value offsets, Emitter &b) {
  if (!needsLanes(op, offsets))
    return false;
  Value result = op.getPassThru();
  forEachLane(
      op.getMask(), origin, offsets, b,
      [&](auto position, auto indices, Value isSet) {
        Value old = vector::ExtractOp::create(b, op.getPassThru(), position);
        result = vector::InsertOp::create(
            b, loadIf(isSet, op.getBase(), indices, old, b), result, position);
      });
  b.replaceWith(result);
  return true;
}

template <typename Op>
static bool storeLanes(Op op, ValueRange origin, Value offsets, Emitter &b) {
  if (!needsLanes(op, offsets))
    return false;
  forEachLane(op.getMask(), origin, offsets, b,
              [&](auto position, auto indices, Value isSet) {
                Value element = vector::ExtractOp::create(
                    b, op.getValueToStore(), position);
                storeIf(isSet, element, op.getBase(), indices, b);
              });
  b.replaceWith({});
  return true;
}

template <typename... Ops, typename Function>
static void addAhead(RewritePatternSet &patterns, Function lower) {
  addExpansion<Ops...>(patterns, lower, /*state=*/nullptr, /*benefit=*/3);
}

void populateVectorAccessWorkarounds(RewritePatternSet &patterns) {
  using namespace vector;
  addAhead<TransferReadOp>(patterns, lowerRead);
  addAhead<TransferWriteOp>(patterns, lowerWrite);
  addAhead<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp>(
      patterns, [](auto op, Emitter &b) { return lowerAsTransfer(op, b); });
  addAhead<GatherOp>(patterns, [](GatherOp op, Emitter &b) {
    return loadLanes(op, op.getOffsets(), op.getIndices(), b);
  });
  addAhead<ScatterOp>(patterns, [](ScatterOp op, Emitter &b) {
    return storeLanes(op, op.getOffsets(), op.getIndices(), b);
  });
  addAhead<ExpandLoadOp>(patterns, [](ExpandLoadOp op, Emitter &b) {
    return loadLanes(op, op.getIndices(), {}, b);
  });
  addAhead<CompressStoreOp>(patterns, [](CompressStoreOp op, Emitter &b) {
    return storeLanes(op, op.getIndices(), {}, b);
  });
}

} // namespace hsaco
