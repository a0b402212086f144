// Tells the order of neighbouring instructions without numbering their block.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "llvm/IR/BasicBlock.h"

using namespace llvm;

// After each insertion, Instruction::comesBefore numbers the whole block anew,
// which is half of the SLP vectoriser's time on a long one. A static link
// redirects that function to here.
extern "C" bool
__real__ZNK4llvm11Instruction11comesBeforeEPKS0_(const Instruction *,
                                                 const Instruction *);

extern "C" bool
__wrap__ZNK4llvm11Instruction11comesBeforeEPKS0_(const Instruction *first,
                                                 const Instruction *second) {
  constexpr unsigned farthest = 64;
  if (!first->getParent()->isInstrOrderValid()) {
    const Instruction *before = first, *after = first;
    for (unsigned distance = 0; distance < farthest; ++distance) {
      if (before == second || after == second)
        return before != second;
      before = before ? before->getPrevNode() : nullptr;
      after = after ? after->getNextNode() : nullptr;
    }
  }
  return __real__ZNK4llvm11Instruction11comesBeforeEPKS0_(first, second);
}
