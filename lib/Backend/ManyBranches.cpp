// Hides long rows of branches from the passes that are slow on them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ManyBranches.h"
#include "OptimizerFence.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/RegionInfo.h"
#include "llvm/Analysis/RegionPass.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

static constexpr size_t mostCasesOfSwitch = 128;
static constexpr size_t mostBlocks = 1024;

bool hsaco::hasManyBlocks(const Function &function) {
  return hasNItemsOrMore(function, mostBlocks + 1);
}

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

/// The branch of a region that only skips one block, or null.
static BranchInst *getBranchOfPlainIf(const Region &region) {
  BasicBlock *entry = region.getEntry(), *exit = region.getExit();
  auto *branch = dyn_cast<BranchInst>(entry->getTerminator());
  if (!branch || !branch->isConditional() || !exit ||
      !exit->hasNPredecessors(2) || !is_contained(successors(entry), exit))
    return nullptr;
  BasicBlock *body = branch->getSuccessor(branch->getSuccessor(0) == exit);
  return body->getSinglePredecessor() && body->getSingleSuccessor() == exit
             ? branch
             : nullptr;
}

namespace {
class SparingStructurizer : public RegionPass {
public:
  explicit SparingStructurizer(Pass *structurizer)
      : RegionPass(id), structurizer(static_cast<RegionPass *>(structurizer)) {}
  StringRef getPassName() const override { return structurizer->getPassName(); }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    structurizer->getAnalysisUsage(usage);
  }
  using Pass::doInitialization;
  bool doInitialization(Region *region, RGPassManager &) override {
    if (region->isTopLevelRegion())
      isLarge = hsaco::hasManyBlocks(*region->getEntry()->getParent());
    return false;
  }
  bool runOnRegion(Region *region, RGPassManager &manager) override {
    BranchInst *branch = isLarge ? getBranchOfPlainIf(*region) : nullptr;
    if (!branch) {
      if (!structurizer->getResolver())
        structurizer->setResolver(new AnalysisResolver(*getResolver()));
      return structurizer->runOnRegion(region, manager);
    }
    // The passes that follow take the first successor for the body.
    if (branch->getSuccessor(1) == region->getExit())
      return false;
    IRBuilder<> builder(branch);
    InvertBranch(branch, builder);
    return true;
  }

private:
  static inline char id = 0;
  std::unique_ptr<RegionPass> structurizer;
  bool isLarge = false;
};
} // namespace

Pass *hsaco::skipPlainIfs(Pass *structurizer) {
  return new SparingStructurizer(structurizer);
}
