// Switches and loops whose values upstream's lowering lets overflow.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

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

void populateLoopCounterWorkaround(RewritePatternSet &patterns) {
  addExpansion<scf::ForOp>(patterns, widenCounter);
}

} // namespace hsaco
