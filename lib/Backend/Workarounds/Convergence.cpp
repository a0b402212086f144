// Keeps operations across lanes in the turn of the loop that they are in.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Lanes that leave a loop in different turns meet again after it. LLVM feels
// free to move the end of a lane's last turn there, where a reduction or a
// ballot would then take in the lanes of all turns.

#include "Units.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace hsaco;

/// Barriers and matrix products need all lanes in any case.
static bool dependsOnActiveLanes(const Function &function) {
  StringRef name = function.getName();
  return function.isIntrinsic() && function.isConvergent() &&
         !function.getReturnType()->isVoidTy() && !name.contains("mfma") &&
         !name.contains("wmma");
}

/// No branch is threaded through a block with a convergent call. This one
/// costs no instruction.
static void keepJoins(const Loop &loop) {
  for (BasicBlock *block : loop.blocks())
    if (block->hasNPredecessorsOrMore(2))
      IRBuilder<>(block, block->getFirstInsertionPt())
          .CreateIntrinsic(Intrinsic::sideeffect, {})
          ->setConvergent();
}

static void keepInTheirTurns(Function &function,
                             ArrayRef<BasicBlock *> blocks) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallPtrSet<Loop *, 4> joined;
  for (BasicBlock *block : blocks)
    for (Loop *loop = loops.getLoopFor(block); loop;
         loop = loop->getParentLoop()) {
      // A loop that has been peeled this often is not peeled again.
      addStringMetadataToLoop(loop, "llvm.loop.peeled.count", 1 << 16);
      BasicBlock *latch = loop->getLoopLatch();
      if (!(latch && dominators.dominates(block, latch)) &&
          joined.insert(loop).second)
        keepJoins(*loop);
    }
}

void workaround::keepCrossLaneInItsTurn(Module &module) {
  MapVector<Function *, SmallVector<BasicBlock *>> callsIn;
  for (Function &function : make_filter_range(module, dependsOnActiveLanes))
    callsIn[&function];
  for (size_t next = 0; next < callsIn.size(); ++next)
    for (User *user : callsIn.begin()[next].first->users())
      if (auto *call = dyn_cast<CallInst>(user))
        callsIn[call->getFunction()].push_back(call->getParent());
  for (auto &[function, blocks] : callsIn)
    if (!blocks.empty() && !function->hasOptNone())
      keepInTheirTurns(*function, blocks);
}
