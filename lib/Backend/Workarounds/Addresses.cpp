// The fault in computing one address from another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace hsaco;

static constexpr StringLiteral hiddenExtension = "hsaco.hidden_extension";

/// StraightLineStrengthReduce takes the difference of two sign-extended indices
/// for that of the narrow values, which may have wrapped (llvm-project#204278).
void workaround::hideExtendedIndices(Instruction &instruction) {
  if (!isa<GetElementPtrInst>(instruction))
    return;
  for (Use &index : drop_begin(instruction.operands())) {
    auto *extension = dyn_cast<SExtInst>(index);
    if (!extension)
      continue;
    // Addresses with the same index must still be seen to have it.
    Instruction *next = extension->getNextNode();
    if (!next->hasMetadata(hiddenExtension)) {
      next = cast<Instruction>(IRBuilder<>(next).CreateFreeze(extension));
      next->setMetadata(hiddenExtension, MDNode::get(next->getContext(), {}));
    }
    index = next;
  }
}

void workaround::revealExtendedIndices(Instruction &instruction) {
  if (!isa<FreezeInst>(instruction) ||
      !instruction.hasMetadata(hiddenExtension))
    return;
  instruction.replaceAllUsesWith(instruction.getOperand(0));
  instruction.eraseFromParent();
}
