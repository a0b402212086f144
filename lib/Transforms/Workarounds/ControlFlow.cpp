// Switches and loops that upstream lowers wrongly, or crashes on.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hsaco {

/// MLIR 22 cuts the index and the cases to 32 bits (llvm/llvm-project 111589).
static LogicalResult lowerIndexSwitch(scf::IndexSwitchOp op,
                                      PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  Value flag = arith::IndexCastOp::create(rewriter, loc, rewriter.getI64Type(),
                                          op.getArg());
  auto body = scf::ExecuteRegionOp::create(rewriter, loc, op.getResultTypes());
  Block *entry = rewriter.createBlock(&body.getRegion());
  auto adopt = [&](Region &region) {
    Block *block = &region.front();
    rewriter.inlineRegionBefore(region, body.getRegion(),
                                body.getRegion().end());
    return block;
  };
  SmallVector<APInt> values;
  SmallVector<Block *> cases;
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    values.emplace_back(64, value, /*isSigned=*/true);
    cases.push_back(adopt(region));
  }
  Block *otherwise = adopt(op.getDefaultRegion());
  rewriter.setInsertionPointToEnd(entry);
  cf::SwitchOp::create(rewriter, loc, flag, otherwise, ValueRange(), values,
                       cases, SmallVector<ValueRange>(cases.size()));
  rewriter.replaceOp(op, body);
  return success();
}

void populateIndexSwitchWorkaround(RewritePatternSet &patterns) {
  patterns.add(lowerIndexSwitch, /*benefit=*/2);
}

/// Counters of 32 bits with an unknown bound are taken not to wrap, as a wider
/// one would slow most loops down.
static bool mayWrap(scf::ForOp loop, unsigned width) {
  APInt bound, step;
  bool hasStep = matchPattern(loop.getStep(), m_ConstantInt(&step));
  if (hasStep && step.isOne())
    return false;
  if (!hasStep || !matchPattern(loop.getUpperBound(), m_ConstantInt(&bound)))
    return width < 32;
  bool overflows = false;
  (void)(loop.getUnsignedCmp() ? bound.uadd_ov(step - 1, overflows)
                               : bound.sadd_ov(step - 1, overflows));
  return overflows;
}

/// MLIR 22 adds the step and then compares, so `0 to 255 step 2` on an i8 never
/// ends.
static bool widenCounter(scf::ForOp loop, Emitter &b) {
  Value counter = loop.getInductionVar();
  auto type = dyn_cast<IntegerType>(counter.getType());
  if (!type || !mayWrap(loop, type.getWidth()))
    return false;
  Type wide = b.getIntegerType(std::max(32u, 2 * type.getWidth()));
  for (OpOperand &control : loop->getOpOperands().take_front(3))
    control.set(loop.getUnsignedCmp()
                    ? b.resize(control.get(), wide)
                    : arith::ExtSIOp::create(b, wide, control.get()));
  counter.setType(wide);
  b.setInsertionPointToStart(loop.getBody());
  Value narrow = b.resize(counter, type);
  counter.replaceAllUsesExcept(narrow, narrow.getDefiningOp());
  return true;
}

/// MLIR 22 still refers to such an argument after it has replaced it.
static bool copyReturnedArgument(scf::ReduceReturnOp op, Emitter &b) {
  if (!isa<BlockArgument>(op.getResult()))
    return false;
  op.getResultMutable().set(
      b.select(b.constant(b.getI1Type(), 0), op.getResult(), op.getResult()));
  return true;
}

/// With no dimensions the body runs once, and MLIR 22 drops it.
static bool inlineSingleTurn(affine::AffineParallelOp op, Emitter &b) {
  if (op.getNumDims())
    return false;
  b.replaceWith(b.inlineBody(*op.getBody()));
  return true;
}

/// The translation to LLVM IR cuts the cases to 64 bits, and crashes if there
/// are none.
static bool testCasesInTurn(cf::SwitchOp op, Emitter &b) {
  Type type = op.getFlag().getType();
  if (!op.getCaseDestinations().empty() && type.getIntOrFloatBitWidth() <= 64)
    return false;
  for (auto [index, target] : llvm::enumerate(op.getCaseDestinations())) {
    Value wanted = arith::ConstantOp::create(
        b,
        b.getIntegerAttr(type, op.getCaseValues()->getValues<APInt>()[index]));
    Value matches = b.equal(op.getFlag(), wanted);
    Block *test = op->getBlock(), *rest = test->splitBlock(op);
    b.setInsertionPointToEnd(test);
    cf::CondBranchOp::create(b, matches, target, op.getCaseOperands(index),
                             rest, ValueRange());
    b.setInsertionPoint(op);
  }
  cf::BranchOp::create(b, op.getDefaultDestination(), op.getDefaultOperands());
  b.replaceWith({});
  return true;
}

void populateControlFlowWorkarounds(RewritePatternSet &patterns) {
  addExpansion<affine::AffineParallelOp>(patterns, inlineSingleTurn);
  addExpansion<cf::SwitchOp>(patterns, testCasesInTurn);
  addExpansion<scf::ReduceReturnOp>(patterns, copyReturnedArgument);
  addExpansion<scf::ForOp>(patterns, widenCounter);
}

} // namespace hsaco
