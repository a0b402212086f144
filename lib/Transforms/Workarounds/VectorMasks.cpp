// Masked vector operations as unmasked ones.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// MLIR 22 gives the masked-off lanes of a float maximum or minimum the value
// -1.4e-45 or the like, drops the own mask and pass-through of a masked gather,
// masks contractions of one kind only, and ignores the accumulator of a
// reduction over no dimension (llvm/llvm-project 129415). It starts a sum with
// no accumulator at +0, so that -0 + -0 is +0.

#include "../Expansions.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using vector::CombiningKind;

namespace hsaco {

/// The result of reducing no elements.
static Value identityOf(CombiningKind kind, Type type, Emitter &b) {
  TypedAttr value;
  if (auto floatType = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = floatType.getFloatSemantics();
    APFloat number = APFloat::getQNaN(format);
    if (kind == CombiningKind::ADD)
      number = APFloat::getZero(format, /*Negative=*/true);
    else if (kind == CombiningKind::MUL)
      number = APFloat::getOne(format);
    else if (kind == CombiningKind::MINIMUMF || kind == CombiningKind::MAXIMUMF)
      number = APFloat::getInf(format, kind == CombiningKind::MAXIMUMF);
    value = b.getFloatAttr(type, number);
  } else {
    unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    APInt number(width, kind == CombiningKind::MUL);
    if (kind == CombiningKind::AND || kind == CombiningKind::MINUI)
      number.setAllBits();
    else if (kind == CombiningKind::MINSI)
      number = APInt::getSignedMaxValue(width);
    else if (kind == CombiningKind::MAXSI)
      number = APInt::getSignedMinValue(width);
    value = b.getIntegerAttr(type, number);
  }
  return arith::ConstantOp::create(b, value);
}

/// Whether combining a value twice is the same as combining it once. For such a
/// kind any value of the reduction can stand in for the masked-off ones, which
/// unlike an infinity or a NaN is also right under fast-math.
static bool isIdempotent(CombiningKind kind) {
  return kind != CombiningKind::ADD && kind != CombiningKind::MUL &&
         kind != CombiningKind::XOR;
}

static void fillMaskedOff(OpOperand &source, Value mask, Value filler,
                          Emitter &b) {
  source.set(
      b.select(mask, source.get(),
               vector::BroadcastOp::create(b, source.get().getType(), filler)));
}

static bool startSumAtNegativeZero(vector::ReductionOp op, Emitter &b) {
  if (op.getAcc() || op.getKind() != CombiningKind::ADD ||
      !isa<FloatType>(op.getType()))
    return false;
  op.getAccMutable().assign(identityOf(op.getKind(), op.getType(), b));
  return true;
}

static void applyMask(vector::ReductionOp op, Value mask, Emitter &b) {
  Type type = op.getType();
  startSumAtNegativeZero(op, b);
  bool isAnyValueNeutral = isIdempotent(op.getKind());
  Value filler = isAnyValueNeutral ? op.getAcc() : Value();
  if (!filler) {
    filler = identityOf(op.getKind(), type, b);
    // The identity of an index depends on a width that is not settled yet.
    if (isAnyValueNeutral && !isa<IntegerType>(type))
      for (int64_t i : llvm::seq(op.getSourceVectorType().getNumElements()))
        filler =
            b.select(vector::ExtractOp::create(b, mask, i),
                     vector::ExtractOp::create(b, op.getVector(), i), filler);
  }
  fillMaskedOff(op.getVectorMutable(), mask, filler, b);
}

static void applyMask(vector::MultiDimReductionOp op, Value mask, Emitter &b) {
  VectorType type = op.getSourceVectorType();
  Value filler = op.getAcc();
  if (!isIdempotent(op.getKind())) {
    filler = identityOf(op.getKind(), type.getElementType(), b);
  } else if (isa<VectorType>(filler.getType())) {
    SmallVector<int64_t> shape(type.getShape());
    for (int64_t dim : op.getReductionDims())
      shape[dim] = 1;
    filler = vector::ShapeCastOp::create(
        b, VectorType::get(shape, type.getElementType()), filler);
  }
  fillMaskedOff(op.getSourceMutable(), mask, filler, b);
}

static Value combineWithAccumulator(vector::MultiDimReductionOp op,
                                    Emitter &b) {
  return vector::makeArithReduction(b, b.getLoc(), op.getKind(), op.getSource(),
                                    op.getAcc());
}

static Value bothMasks(Value own, Value outer, Emitter &b) {
  return own ? b.bitAnd(own, outer) : outer;
}

static bool removeMask(vector::MaskOp op, Emitter &b) {
  Value mask = op.getMask(), passThru = op.getPassthru();
  Operation *inner = op.getMaskableOp();
  // The mask of the result's elements, where it differs from the operation's.
  Value kept = mask;
  Value replacement;
  bool isKnown =
      !inner ||
      TypeSwitch<Operation *, bool>(inner)
          .Case([&](vector::ReductionOp reduction) {
            applyMask(reduction, mask, b);
            return true;
          })
          .Case([&](vector::MultiDimReductionOp reduction) {
            applyMask(reduction, mask, b);
            if (reduction.getReductionDims().empty())
              replacement = combineWithAccumulator(reduction, b);
            return true;
          })
          .Case([&](vector::ContractionOp contraction) {
            replacement = contractByPoints(contraction, mask, b);
            return true;
          })
          .Case([&](vector::OuterProductOp product) {
            passThru = product.getAcc();
            return true;
          })
          .Case([&](vector::GatherOp gather) {
            gather.getMaskMutable().set(b.bitAnd(gather.getMask(), mask));
            return true;
          })
          .Case([&](vector::TransferReadOp read) {
            read.getMaskMutable().assign(bothMasks(read.getMask(), mask, b));
            if (passThru)
              kept = arrangeAsResult(read, mask, b);
            return true;
          })
          .Case([&](vector::TransferWriteOp write) {
            write.getMaskMutable().assign(bothMasks(write.getMask(), mask, b));
            return true;
          })
          .Default(false);
  if (!isKnown)
    return false;

  SmallVector<Value> results(op.getMaskBlock()->getTerminator()->getOperands());
  if (replacement)
    results.front() = replacement;
  else if (inner)
    llvm::copy(b.clone(*inner)->getResults(), results.begin());
  if (passThru)
    results.front() = b.select(kept, results.front(), passThru);
  b.replaceWith(results);
  return true;
}

static bool reduceNoDimension(vector::MultiDimReductionOp op, Emitter &b) {
  if (!op.getReductionDims().empty() || isa<vector::MaskOp>(op->getParentOp()))
    return false;
  b.replaceWith(combineWithAccumulator(op, b));
  return true;
}

void populateVectorMaskWorkarounds(RewritePatternSet &patterns) {
  addExpansion<vector::ReductionOp>(
      patterns, [](vector::ReductionOp op, Emitter &b) {
        // A mask's region has no room for the constant.
        return !isa<vector::MaskOp>(op->getParentOp()) &&
               startSumAtNegativeZero(op, b);
      });
  addExpansion<vector::MaskOp>(patterns, removeMask);
  addExpansion<vector::MultiDimReductionOp>(patterns, reduceNoDimension);
}

} // namespace hsaco
