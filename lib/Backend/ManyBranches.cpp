// Hides long rows of comparisons with one value from the optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ManyBranches.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

static constexpr size_t mostCasesOfSwitch = 128;
static constexpr StringLiteral hiddenMark = "hsaco.hidden";

static void hideCondition(BranchInst *branch) {
  IRBuilder<> builder(branch);
  Type *type = builder.getInt1Ty();
  CallInst *copy = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, type, /*isVarArg=*/false), "",
                     "=v,0", /*hasSideEffects=*/false),
      branch->getCondition());
  copy->setDoesNotAccessMemory();
  copy->setDoesNotThrow();
  copy->addFnAttr(Attribute::WillReturn);
  copy->addFnAttr(Attribute::get(builder.getContext(), hiddenMark));
  branch->setCondition(copy);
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
      for_each(branches, hideCondition);
}

void hsaco::revealComparisons(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *copy = dyn_cast<CallInst>(&instruction);
        copy && copy->hasFnAttr(hiddenMark)) {
      copy->replaceAllUsesWith(copy->getArgOperand(0));
      copy->eraseFromParent();
    }
}
