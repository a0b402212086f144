// Vector operations that stock MLIR lowers only in simpler forms.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {

bool fillsItsBytes(Type type) {
  return !type.isIntOrFloat() ||
         (type.getIntOrFloatBitWidth() >= 8 &&
          llvm::isPowerOf2_32(type.getIntOrFloatBitWidth()));
}

template <typename Op>
static bool makeTransfer(Op op, Emitter &b, Value stored, Value mask,
                         Value passThru) {
  VectorType type = op.getVectorType();
  MemRefType memref = op.getMemRefType();
  if (memref.getRank() < type.getRank() ||
      isa<VectorType>(memref.getElementType()))
    return false;
  auto map =
      AffineMapAttr::get(vector::getTransferMinorIdentityMap(memref, type));
  ArrayAttr inBounds =
      b.getBoolArrayAttr(SmallVector<bool>(type.getRank(), true));
  if (stored) {
    vector::TransferWriteOp::create(b, stored, op.getBase(), op.getIndices(),
                                    map, mask, inBounds);
    b.replaceWith({});
    return true;
  }
  Value padding = b.zero(type.getElementType());
  Value loaded = vector::TransferReadOp::create(
      b, type, op.getBase(), op.getIndices(), map, padding, mask, inBounds);
  b.replaceWith(mask ? b.select(mask, loaded, passThru) : loaded);
  return true;
}

bool rewriteAsTransfer(Operation *op, Emitter &b) {
  return TypeSwitch<Operation *, bool>(op)
      .Case([&](vector::LoadOp op) { return makeTransfer(op, b, {}, {}, {}); })
      .Case([&](vector::StoreOp op) {
        return makeTransfer(op, b, op.getValueToStore(), {}, {});
      })
      .Case([&](vector::MaskedLoadOp op) {
        return makeTransfer(op, b, {}, op.getMask(), op.getPassThru());
      })
      .Case([&](vector::MaskedStoreOp op) {
        return makeTransfer(op, b, op.getValueToStore(), op.getMask(), {});
      });
}

void populateNdAccessPatterns(RewritePatternSet &patterns) {
  addExpansion<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
               vector::MaskedStoreOp>(
      patterns,
      [](auto op, Emitter &b) {
        return op.getVectorType().getRank() > 1 && rewriteAsTransfer(op, b);
      },
      /*state=*/nullptr, /*benefit=*/2);
}

/// An n-D vector is an array of rows in LLVM, each padded to a power of two.
static bool expand(vector::TypeCastOp op, Emitter &b) {
  auto type = cast<VectorType>(op.getResultMemRefType().getElementType());
  bool isScalarMemRef = !isa<VectorType>(op.getMemRefType().getElementType());
  if (isScalarMemRef &&
      (!fillsItsBytes(type.getElementType()) ||
       (type.getRank() > 1 && !llvm::isPowerOf2_64(type.getShape().back()))))
    b.error() << "'vector.type_cast' cannot view " << op.getMemRefType()
              << " as " << type << ", which has another layout in memory; use "
              << "'vector.transfer_read' and 'vector.transfer_write'";
  return true;
}

static bool expand(vector::ScatterOp op, Emitter &b) {
  if (op.getVectorType().getRank() < 2)
    return false;
  for (OpOperand &operand : op->getOpOperands())
    if (auto type = dyn_cast<VectorType>(operand.get().getType()))
      operand.set(vector::ShapeCastOp::create(
          b, VectorType::get(type.getNumElements(), type.getElementType()),
          operand.get()));
  return true;
}

/// Gives the factors the accumulator's element type.
static void widenFactors(vector::ContractionOp op, Emitter &b) {
  Type wide = getElementTypeOrSelf(op.getAccType());
  for (OpOperand *factor : {&op.getLhsMutable(), &op.getRhsMutable()}) {
    auto type = cast<VectorType>(factor->get().getType());
    Type narrow = type.getElementType();
    if (!narrow.isIntOrFloat() || !wide.isIntOrFloat() ||
        narrow.getIntOrFloatBitWidth() >= wide.getIntOrFloatBitWidth())
      continue;
    if (isa<FloatType>(narrow) && isa<FloatType>(wide))
      factor->set(arith::ExtFOp::create(b, type.clone(wide), factor->get()));
    else if (narrow.isSignlessInteger() && wide.isSignlessInteger())
      factor->set(arith::ExtSIOp::create(b, type.clone(wide), factor->get()));
  }
}

Value contractByPoints(vector::ContractionOp op, Value mask, Emitter &b) {
  widenFactors(op, b);
  SmallVector<int64_t> bounds;
  op.getIterationBounds(bounds);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  // Upstream's lowering of sums fuses each product too.
  auto fused = b.getAttr<arith::FastMathFlagsAttr>(
      op.getKind() == vector::CombiningKind::ADD
          ? arith::FastMathFlags::contract
          : arith::FastMathFlags::none);
  Value result = op.getAcc();
  bool isScalar = !isa<VectorType>(result.getType());
  forEachPosition(bounds, [&](ArrayRef<int64_t> point) {
    auto element = [&](Value vector, unsigned map) -> Value {
      return vector::ExtractOp::create(b, vector, maps[map].compose(point));
    };
    Value left = element(op.getLhs(), 0), right = element(op.getRhs(), 1);
    Value product = vector::makeArithReduction(
        b, b.getLoc(), vector::CombiningKind::MUL, left, right, fused);
    Value old = isScalar ? result : element(result, 2);
    Value combined = vector::makeArithReduction(b, b.getLoc(), op.getKind(),
                                                product, old, fused);
    if (mask)
      combined =
          b.select(vector::ExtractOp::create(b, mask, point), combined, old);
    result = isScalar ? combined
                      : vector::InsertOp::create(b, combined, result,
                                                 maps[2].compose(point));
  });
  return result;
}

static bool expand(vector::ContractionOp op, Emitter &b) {
  bool isMasked = isa<vector::MaskOp>(op->getParentOp());
  if (isMasked)
    b.setInsertionPoint(op->getParentOp());
  if (isMasked || op.getKind() == vector::CombiningKind::ADD)
    widenFactors(op, b);
  else
    b.replaceWith(contractByPoints(op, /*mask=*/{}, b));
  return true;
}

/// LLVM can index only the last dimension of a vector with a value, so this
/// selects among `access` at each constant position of the others.
static Value
selectPosition(Emitter &b, VectorType type, SmallVector<OpFoldResult> position,
               function_ref<Value(ArrayRef<OpFoldResult>)> access) {
  int64_t dim =
      llvm::find_if(position, llvm::IsaPred<Value>) - position.begin();
  if (dim == int64_t(position.size()) || dim == type.getRank() - 1)
    return access(position);
  Value wanted = cast<Value>(position[dim]), result;
  for (int64_t i : llvm::seq(type.getDimSize(dim))) {
    position[dim] = b.getIndexAttr(i);
    Value candidate = selectPosition(b, type, position, access);
    result = i ? b.select(b.equal(wanted, b.index(i)), candidate, result)
               : candidate;
  }
  return result;
}

static bool expand(vector::ExtractOp op, Emitter &b) {
  if (!op.hasDynamicPosition())
    return false;
  b.replaceWith(selectPosition(
      b, op.getSourceVectorType(), op.getMixedPosition(),
      [&](ArrayRef<OpFoldResult> position) -> Value {
        return vector::ExtractOp::create(b, op.getSource(), position);
      }));
  return true;
}

static bool expand(vector::InsertOp op, Emitter &b) {
  if (!op.hasDynamicPosition())
    return false;
  b.replaceWith(selectPosition(b, op.getDestVectorType(), op.getMixedPosition(),
                               [&](ArrayRef<OpFoldResult> position) -> Value {
                                 return vector::InsertOp::create(
                                     b, op.getValueToStore(), op.getDest(),
                                     position);
                               }));
  return true;
}

void populateVectorExpansions(RewritePatternSet &patterns,
                              ExpansionState &state) {
  addExpansion<vector::ScatterOp, vector::ContractionOp, vector::ExtractOp,
               vector::InsertOp, vector::TypeCastOp>(
      patterns, [](auto op, Emitter &b) { return expand(op, b); }, &state);
}

} // namespace hsaco
