// Faults in vectorising loops.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace hsaco;

/// The last value of a counter that met a condition is taken to be its greatest
/// or least, if one extreme is outside the counter's range. But with a step
/// other than 1 or -1, it can wrap around without touching that extreme.
bool workaround::keepsLastOfWrappingCounter(StringRef pass,
                                            const Function &function) {
  if (pass != "LoopVectorizePass")
    return false;
  // Only the analyses' interfaces want it mutable.
  auto &analysed = const_cast<Function &>(function);
  SmallVector<std::pair<PHINode *, Value *>> updates;
  for (Instruction &select : instructions(analysed))
    if (isa<SelectInst>(select) && select.getType()->isIntegerTy())
      for (unsigned kept : {1, 2})
        if (auto *phi = dyn_cast<PHINode>(select.getOperand(kept)))
          updates.emplace_back(phi, select.getOperand(3 - kept));
  if (updates.empty())
    return false;

  TargetLibraryInfoImpl libraries(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(libraries);
  AssumptionCache assumptions(analysed);
  DominatorTree dominators(analysed);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(analysed, library, assumptions, dominators, loops);
  return any_of(updates, [&](std::pair<PHINode *, Value *> update) {
    auto [phi, value] = update;
    const auto *counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(value));
    if (!counter || counter->getLoop()->getHeader() != phi->getParent())
      return false;
    const SCEV *step = counter->getStepRecurrence(evolution);
    return !step->isOne() && !step->isAllOnesValue();
  });
}
