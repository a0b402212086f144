// The affine dialect.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transfer.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;

namespace hsaco::reference {

/// Emits `fn(a, b)` on signed indices, which wraps.
template <typename Fn>
static Slot emitIndex(Decoder &d, Slot a, Slot b, Fn fn) {
  return d.map(
      d.temporary(),
      [=, type = d.indexType()](Scalar x, Scalar y) {
        return Scalar{
            type.wrap(fn(type.toSigned(x.bits), type.toSigned(y.bits))),
            spread(x, y)};
      },
      a, b);
}

static Slot emitBinary(Decoder &d, AffineExprKind kind, Slot a, Slot b) {
  if (kind == AffineExprKind::Add)
    return emitIndex(d, a, b, std::plus<uint64_t>());
  if (kind == AffineExprKind::Mul)
    return emitIndex(d, a, b, std::multiplies<uint64_t>());
  d.check(b, [type = d.indexType()](ArrayRef<uint64_t> divisor) {
    return type.toSigned(divisor[0]) > 0
               ? ""
               : "the divisor of an affine division is " +
                     print(divisor[0], type) + ", and must be positive";
  });
  return emitIndex(d, a, b, [=](int64_t x, int64_t y) {
    int64_t quotient = x / y, remainder = x % y;
    if (kind == AffineExprKind::Mod)
      return remainder < 0 ? remainder + y : remainder;
    return kind == AffineExprKind::FloorDiv ? quotient - (remainder < 0)
                                            : quotient + (remainder > 0);
  });
}

static Slot emitExpression(Decoder &d, AffineExpr expression, unsigned dimCount,
                           ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return d.constantIndex(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return d.slot(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return d.slot(operands[dimCount + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Slot left = emitExpression(d, binary.getLHS(), dimCount, operands);
  Slot right = emitExpression(d, binary.getRHS(), dimCount, operands);
  return emitBinary(d, binary.getKind(), left, right);
}

static SmallVector<Slot> emitMap(Decoder &d, AffineMap map,
                                 ValueRange operands) {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    return emitExpression(d, result, map.getNumDims(), operands);
  });
}

/// The greatest of the map's results, or the least.
static Slot emitExtreme(Decoder &d, AffineMap map, ValueRange operands,
                        bool isGreatest) {
  SmallVector<Slot> results = emitMap(d, map, operands);
  Slot extreme = results.front();
  for (Slot next : llvm::drop_begin(results))
    extreme = emitIndex(d, extreme, next, [=](int64_t a, int64_t b) {
      return (a < b) == isGreatest ? b : a;
    });
  return extreme;
}

static void decodeFor(Decoder &d, affine::AffineForOp op) {
  SmallVector<Slot> results = d.slots(op.getResults());
  d.assign(results, d.slots(op.getInits()));
  for (auto [argument, result] :
       llvm::zip(op.getRegionIterArgs(), op.getResults()))
    d.bind(argument, d.slot(result));
  Slot variable = d.temporary();
  d.bind(op.getInductionVar(), variable);
  emitLoop(
      d,
      {variable,
       emitExtreme(d, op.getLowerBoundMap(), op.getLowerBoundOperands(), true),
       emitExtreme(d, op.getUpperBoundMap(), op.getUpperBoundOperands(), false),
       d.constantIndex(op.getStepAsInt()), d.indexType()},
      [&] { d.decodeBlock(*op.getBody(), results); });
}

static void emitParallel(Decoder &d, affine::AffineParallelOp op,
                         unsigned axis) {
  if (axis < op.getNumDims()) {
    Slot variable = d.temporary();
    d.bind(op.getIVs()[axis], variable);
    return emitLoop(d,
                    {variable,
                     emitExtreme(d, op.getLowerBoundMap(axis),
                                 op.getLowerBoundsOperands(), true),
                     emitExtreme(d, op.getUpperBoundMap(axis),
                                 op.getUpperBoundsOperands(), false),
                     d.constantIndex(op.getSteps()[axis]), d.indexType()},
                    [&] { emitParallel(d, op, axis + 1); });
  }
  d.decodeBlock(*op.getBody(), [&](Operation *yield) {
    for (auto [result, value, kind] :
         llvm::zip(op.getResults(), yield->getOperands(), op.getReductions())) {
      auto name = arith::stringifyEnum(
          arith::AtomicRMWKind(cast<IntegerAttr>(kind).getInt()));
      d.map(
          d.slot(result),
          [kind = parseCombining(name), type = d.scalarType(value)](Scalar a,
                                                                    Scalar b) {
            Reduction reduction(kind, type);
            reduction.add(a);
            reduction.add(b);
            return reduction.result();
          },
          d.slot(result), d.slot(value));
    }
  });
}

static void decodeParallel(Decoder &d, affine::AffineParallelOp op) {
  for (auto [result, kind] : llvm::zip(op.getResults(), op.getReductions())) {
    Combining combining = parseCombining(arith::stringifyEnum(
        arith::AtomicRMWKind(cast<IntegerAttr>(kind).getInt())));
    ScalarType type = d.scalarType(result);
    if (combining == Combining::Ordered || d.width(result) != 1)
      return d.refuse("with this reduction");
    Scalar identity = Reduction(combining, type).result();
    if (combining >= Combining::MinNum)
      identity =
          type.format->encode(combining == Combining::Minimum   ? HUGE_VAL
                              : combining == Combining::Maximum ? -HUGE_VAL
                                                                : NAN);
    d.copy(d.slot(result), d.constant(identity));
  }
  emitParallel(d, op, 0);
}

static void decodeIf(Decoder &d, affine::AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  Slot holds = d.constantIndex(1);
  for (unsigned i = 0; i < set.getNumConstraints(); ++i)
    holds =
        emitIndex(d, holds,
                  emitExpression(d, set.getConstraint(i), set.getNumDims(),
                                 op.getOperands()),
                  [isEquality = set.isEq(i)](int64_t before, int64_t value) {
                    return before && (isEquality ? value == 0 : value >= 0);
                  });
  emitIf(d, holds);
}

static void decodeRead(Decoder &d, Operation *op) {
  auto read = cast<affine::AffineReadOpInterface>(op);
  if (isa<MemRefType>(read.getValue().getType()))
    return d.refuse("of a memref");
  Transfer transfer(d, read.getMemRef(),
                    emitMap(d, read.getAffineMap(), read.getMapOperands()));
  transfer.addAll(read.getValue());
  transfer.emitLoad();
}

static void decodeWrite(Decoder &d, Operation *op) {
  auto write = cast<affine::AffineWriteOpInterface>(op);
  if (isa<MemRefType>(write.getValueToStore().getType()))
    return d.refuse("of a memref");
  Transfer transfer(d, write.getMemRef(),
                    emitMap(d, write.getAffineMap(), write.getMapOperands()));
  transfer.addAll(write.getValueToStore());
  transfer.emitStore();
}

static void decodeDelinearize(Decoder &d, affine::AffineDelinearizeIndexOp op) {
  SmallVector<OpFoldResult> basis = op.getMixedBasis();
  Slot rest = d.slot(op.getLinearIndex());
  for (Value result : llvm::reverse(op.getResults().drop_front())) {
    Slot size = d.indexSlot(basis.pop_back_val());
    d.copy(d.slot(result), emitBinary(d, AffineExprKind::Mod, rest, size));
    rest = emitBinary(d, AffineExprKind::FloorDiv, rest, size);
  }
  d.copy(d.slot(op.getResult(0)), rest);
}

static void decodeLinearize(Decoder &d, affine::AffineLinearizeIndexOp op) {
  SmallVector<Slot> indices = d.slots(op.getMultiIndex());
  SmallVector<OpFoldResult> basis = op.getMixedBasis();
  Slot linear = indices.front();
  for (auto [index, size] :
       llvm::zip(llvm::drop_begin(indices),
                 ArrayRef(basis).take_back(indices.size() - 1)))
    linear = emitBinary(
        d, AffineExprKind::Add,
        emitBinary(d, AffineExprKind::Mul, linear, d.indexSlot(size)), index);
  d.copy(d.slot(op), linear);
}

void addAffineOps(OperationTable &table) {
  for (StringRef name : {"affine.apply", "affine.min", "affine.max"})
    table.add({name}, [=](Decoder &d, Operation *op) {
      AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
      d.copy(d.slot(op->getResult(0)),
             emitExtreme(d, map, op->getOperands(), name == "affine.max"));
    });
  table.add(decodeFor);
  table.add(decodeParallel);
  table.add(decodeIf);
  table.add({"affine.load", "affine.vector_load"}, decodeRead);
  table.add({"affine.store", "affine.vector_store"}, decodeWrite);
  table.add(decodeDelinearize);
  table.add(decodeLinearize);
}

} // namespace hsaco::reference
