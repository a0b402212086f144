// Vector operations that stock MLIR lowers only in simpler forms.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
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

static Value widen(Value factor, Type wide, Emitter &b) {
  auto shape = cast<VectorType>(factor.getType());
  Type narrow = shape.getElementType(), result = shape.clone(wide);
  if (narrow.isSignlessInteger() && wide.isIndex())
    return arith::IndexCastOp::create(b, result, factor);
  if (narrow == wide || !narrow.isIntOrFloat() || !wide.isIntOrFloat() ||
      narrow.getIntOrFloatBitWidth() > wide.getIntOrFloatBitWidth())
    return factor;
  if (narrow.isSignlessInteger() && wide.isSignlessInteger())
    return arith::ExtSIOp::create(b, result, factor);
  if (!isa<FloatType>(narrow) || !isa<FloatType>(wide))
    return factor;
  if (narrow.getIntOrFloatBitWidth() < wide.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(b, result, factor);
  return arith::TruncFOp::create(
      b, result, arith::ExtFOp::create(b, shape.clone(b.getF32Type()), factor));
}

/// Gives the factors the accumulator's element type.
static void widenFactors(vector::ContractionOp op, Emitter &b) {
  for (OpOperand *factor : {&op.getLhsMutable(), &op.getRhsMutable()})
    factor->set(widen(factor->get(), getElementTypeOrSelf(op.getAccType()), b));
}

/// One point of a contraction.
static Value accumulate(vector::ContractionOp op, Value left, Value right,
                        Value old, OpBuilder &b) {
  // Upstream's lowering of sums fuses each product too.
  auto fused = b.getAttr<arith::FastMathFlagsAttr>(
      op.getKind() == vector::CombiningKind::ADD
          ? arith::FastMathFlags::contract
          : arith::FastMathFlags::none);
  Value product = vector::makeArithReduction(
      b, op.getLoc(), vector::CombiningKind::MUL, left, right, fused);
  return vector::makeArithReduction(b, op.getLoc(), op.getKind(), product, old,
                                    fused);
}

Value contractByPoints(vector::ContractionOp op, Value mask, Emitter &b) {
  widenFactors(op, b);
  SmallVector<int64_t> bounds;
  op.getIterationBounds(bounds);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  Value result = op.getAcc();
  bool isScalar = !isa<VectorType>(result.getType());
  forEachPosition(bounds, [&](ArrayRef<int64_t> point) {
    auto element = [&](Value vector, unsigned map) -> Value {
      return vector::ExtractOp::create(b, vector, maps[map].compose(point));
    };
    Value left = element(op.getLhs(), 0), right = element(op.getRhs(), 1);
    Value old = isScalar ? result : element(result, 2);
    Value combined = accumulate(op, left, right, old, b);
    if (mask)
      combined =
          b.select(vector::ExtractOp::create(b, mask, point), combined, old);
    result = isScalar ? combined
                      : vector::InsertOp::create(b, combined, result,
                                                 maps[2].compose(point));
  });
  return result;
}

/// The operands of so many products do not stay in registers, and unrolled they
/// take the register allocator quadratic time.
static bool needsLoops(vector::ContractionOp op) {
  constexpr int64_t mostUnrolledPoints = 8192;
  SmallVector<int64_t> bounds;
  op.getIterationBounds(bounds);
  Type element = op.getLhsType().getElementType();
  return llvm::product_of(bounds) > mostUnrolledPoints &&
         op.getRhsType().getElementType() == element &&
         getElementTypeOrSelf(op.getAccType()) == element &&
         isa<VectorType>(op.getAccType()) && fillsItsBytes(element) &&
         op->getParentOfType<FunctionOpInterface>();
}

/// Loops over copies of the operands in private memory.
static Value contractInLoops(vector::ContractionOp op, Emitter &b) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  auto atEntry = OpBuilder::atBlockBegin(&function.front());
  Attribute space;
  if (function->getParentOfType<gpu::GPUModuleOp>())
    space = b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Private);
  Value zero = b.index(0), one = b.index(1);
  auto copyToStack = [&](Value vector) -> Value {
    auto type = cast<VectorType>(vector.getType());
    Value buffer = memref::AllocaOp::create(
        atEntry, b.getLoc(),
        MemRefType::get(type.getShape(), type.getElementType(), AffineMap(),
                        space));
    vector::StoreOp::create(b, vector, buffer,
                            SmallVector<Value>(type.getRank(), zero));
    return buffer;
  };
  SmallVector<Value> buffers =
      llvm::map_to_vector(op->getOperands(), copyToStack);

  SmallVector<int64_t> bounds;
  op.getIterationBounds(bounds);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  auto addPoint = [&](OpBuilder &body, Location loc, ValueRange point) {
    auto indicesIn = [&](unsigned operand) {
      return applyPermutationMap<Value>(maps[operand], llvm::to_vector(point));
    };
    auto load = [&](unsigned operand) -> Value {
      return memref::LoadOp::create(body, loc, buffers[operand],
                                    indicesIn(operand));
    };
    Value left = load(0), right = load(1), old = load(2);
    memref::StoreOp::create(body, loc, accumulate(op, left, right, old, body),
                            buffers[2], indicesIn(2));
  };
  scf::buildLoopNest(
      b, b.getLoc(), SmallVector<Value>(bounds.size(), zero),
      llvm::map_to_vector(bounds, [&](int64_t end) { return b.index(end); }),
      SmallVector<Value>(bounds.size(), one), addPoint);
  auto type = cast<VectorType>(op.getAccType());
  return vector::LoadOp::create(b, type, buffers[2],
                                SmallVector<Value>(type.getRank(), zero));
}

static bool expand(vector::ContractionOp op, Emitter &b) {
  bool isMasked = isa<vector::MaskOp>(op->getParentOp());
  if (isMasked)
    b.setInsertionPoint(op->getParentOp());
  widenFactors(op, b);
  if (isMasked)
    return true;
  if (needsLoops(op))
    b.replaceWith(contractInLoops(op, b));
  else if (op.getKind() != vector::CombiningKind::ADD)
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
