// Scaled conversions, divisions and functions that upstream lowers wrongly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hsaco {

/// To find the blocks that share a scale, gfx950's patterns look through all
/// broadcasts and shape casts, and add 1s to the end of the shape they reach.
static bool hasBlocksAsGuessed(Value scales) {
  Value origin = scales;
  while (isa_and_present<vector::BroadcastOp, vector::ShapeCastOp>(
      origin.getDefiningOp()))
    origin = origin.getDefiningOp()->getOperand(0);
  auto reached = dyn_cast<VectorType>(origin.getType());
  if (!reached || origin == scales)
    return true;
  auto broadcast = scales.getDefiningOp<vector::BroadcastOp>();
  if (!broadcast || reached.getRank() > broadcast.getType().getRank())
    return false;
  SmallVector<int64_t> guess(reached.getShape());
  guess.resize(broadcast.getType().getRank(), 1);
  return cast<VectorType>(broadcast.getSourceType()).getShape() ==
         ArrayRef(guess);
}

/// Those patterns also ignore a rounding mode, and crash on a 0-d vector.
static bool scaleInSoftware(Operation *op, Emitter &) {
  auto vector = dyn_cast<VectorType>(op->getResult(0).getType());
  auto narrowing = dyn_cast<arith::ScalingTruncFOp>(op);
  if (hasBlocksAsGuessed(op->getOperand(1)) && (!vector || vector.getRank()) &&
      (!narrowing || !narrowing.getRoundingmode()))
    return false;
  RewritePatternSet patterns(op->getContext());
  arith::populateExpandScalingExtTruncPatterns(patterns);
  (void)applyOpPatternsGreedily(
      op, std::move(patterns),
      GreedyRewriteConfig().enableFolding(false).setStrictness(
          GreedyRewriteStrictness::ExistingOps));
  return true;
}

/// The -1 that rounds a quotient down has only 64 bits.
static bool floorWideQuotient(arith::FloorDivSIOp op, Emitter &b) {
  auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(op));
  if (!type || type.getWidth() <= 64)
    return false;
  Value zero = b.zero(op.getType()), divisor = op.getRhs();
  Value quotient = arith::DivSIOp::create(b, op.getLhs(), divisor);
  Value rest = b.sub(op.getLhs(), b.mul(quotient, divisor));
  Value isInexact =
      arith::CmpIOp::create(b, arith::CmpIPredicate::ne, rest, zero);
  Value isNegative = arith::CmpIOp::create(b, arith::CmpIPredicate::slt,
                                           b.bitXor(rest, divisor), zero);
  b.replaceWith(
      b.sub(quotient, arith::ExtUIOp::create(b, op.getType(),
                                             b.bitAnd(isInexact, isNegative))));
  return true;
}

/// The device libs give +0 for -0. These functions all have their operand's
/// sign.
static bool keepSignOfZero(Operation *op, Emitter &b) {
  Type type = getElementTypeOrSelf(op->getResult(0));
  bool losesSign =
      isa<math::ExpM1Op>(op)
          ? isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type)
      : isa<math::Log1pOp>(op) ? type.isF64()
                               : type.isF16();
  arith::FastMathFlags flags =
      cast<arith::ArithFastMathInterface>(op).getFastMathFlagsAttr().getValue();
  if (!losesSign || bitEnumContainsAny(flags, arith::FastMathFlags::nsz))
    return false;
  b.replaceWith(
      math::CopySignOp::create(b, b.clone(*op)->getResult(0), op->getOperand(0))
          .getResult());
  return true;
}

/// The lowering negates the least index (llvm/llvm-project 215696); arith's
/// does not.
static bool divideInArith(index::CeilDivSOp op, Emitter &b) {
  b.replaceWith(
      arith::CeilDivSIOp::create(b, op.getLhs(), op.getRhs()).getResult());
  return true;
}

void populateArithmeticWorkarounds(RewritePatternSet &patterns) {
  addExpansion<arith::ScalingExtFOp, arith::ScalingTruncFOp>(patterns,
                                                             scaleInSoftware);
  addExpansion<arith::FloorDivSIOp>(patterns, floorWideQuotient);
  addExpansion<math::ExpM1Op, math::Log1pOp, math::SinhOp, math::TanhOp>(
      patterns, keepSignOfZero);
  addExpansion<index::CeilDivSOp>(patterns, divideInArith);
}

} // namespace hsaco
