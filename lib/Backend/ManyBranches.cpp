// Hides long rows of comparisons with one value from the optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ManyBranches.h"
#include "OptimizerFence.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

static constexpr size_t mostCasesOfSwitch = 128;

void hsaco::hideManyComparisons(Function &function) {
  using namespace PatternMatch;
  MapVector<Value *, SmallVector<BranchInst *>> branchesOn;
  for (BasicBlock &block : function) {
    Value *compared = nullptr;
    if (match(block.getTerminator(),
              m_Br(m_c_ICmp(m_Value(compared), m_ConstantInt()), m_BasicBlock(),
                   m_BasicBlock())))
      branchesOn[compared].push_back(cast<BranchInst>(block.getTerminator()));
  }
  for (auto &branches : make_second_range(branchesOn))
    if (branches.size() > mostCasesOfSwitch)
      for (BranchInst *branch : branches)
        fenceFromOptimizer(branch->getOperandUse(0));
}
