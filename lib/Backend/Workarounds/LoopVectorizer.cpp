// Faults in vectorising loops.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace hsaco;

/// The last value of a counter that met a condition is taken to be its greatest
/// or least, if one extreme is outside the counter's range. But with a step
/// other than 1 or -1, it can wrap around without touching that extreme.
static bool keepsLastOfWrappingCounter(PHINode &kept, const Loop &loop,
                                       ScalarEvolution &evolution) {
  auto mayWrap = [&](Value *value) {
    const auto *counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(value));
    if (!counter || counter->getLoop() != &loop)
      return false;
    const SCEV *step = counter->getStepRecurrence(evolution);
    return !step->isOne() && !step->isAllOnesValue();
  };
  return any_of(kept.users(), [&](User *user) {
    auto *select = dyn_cast<SelectInst>(user);
    return select && select->getType()->isIntegerTy() &&
           mayWrap(select->getOperand(select->getTrueValue() == &kept ? 2 : 1));
  });
}

/// A step that depends on the loop's own exit test is taken to be the same in
/// the last turn as in the others (llvm-project#205799).
static bool stepsByExitTest(PHINode &counter, const Loop &loop,
                            ScalarEvolution &evolution) {
  const auto *steps = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&counter));
  BasicBlock *latch = loop.getLoopLatch();
  const auto *exit =
      latch ? dyn_cast<BranchInst>(latch->getTerminator()) : nullptr;
  return steps && exit && exit->isConditional() &&
         !exit->getCondition()->hasOneUse() &&
         evolution.getSCEV(counter.getIncomingValueForBlock(latch)) !=
             steps->getPostIncExpr(evolution);
}

bool workaround::hasMisjudgedCounter(const Function &function) {
  // Only the analyses' interfaces want it mutable.
  auto &analysed = const_cast<Function &>(function);
  DominatorTree dominators(analysed);
  LoopInfo loops(dominators);
  if (loops.empty())
    return false;
  TargetLibraryInfoImpl libraries(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(libraries);
  AssumptionCache assumptions(analysed);
  ScalarEvolution evolution(analysed, library, assumptions, dominators, loops);
  return any_of(loops.getLoopsInPreorder(), [&](const Loop *loop) {
    return loop->isInnermost() &&
           any_of(loop->getHeader()->phis(), [&](PHINode &phi) {
             return phi.getType()->isIntOrPtrTy() &&
                    (keepsLastOfWrappingCounter(phi, *loop, evolution) ||
                     stepsByExitTest(phi, *loop, evolution));
           });
  });
}
