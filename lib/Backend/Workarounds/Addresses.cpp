// Faults in computing one address from another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace hsaco;

static constexpr StringLiteral hiddenExtension = "hsaco.hidden_extension";

static void hideExtendedIndices(Instruction &instruction,
                                bool (*isRisky)(const CastInst &)) {
  if (!isa<GetElementPtrInst>(instruction))
    return;
  for (Use &index : drop_begin(instruction.operands())) {
    auto *extension = dyn_cast<CastInst>(index);
    if (!isa_and_present<SExtInst, ZExtInst>(extension) || !isRisky(*extension))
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

/// StraightLineStrengthReduce takes the difference of two sign-extended indices
/// for that of the narrow values, which may have wrapped (llvm-project#204278).
void workaround::hideSignExtendedIndices(Instruction &instruction) {
  hideExtendedIndices(instruction, [](const CastInst &extension) {
    return isa<SExtInst>(extension);
  });
}

/// LoadStoreVectorizer does the same if only one of the two cannot wrap, and
/// scales the difference in the narrow type (llvm-project#223500).
void workaround::hideWrappingIndices(Instruction &instruction) {
  hideExtendedIndices(instruction, [](const CastInst &extension) {
    const auto *sum = dyn_cast<AddOperator>(extension.getOperand(0));
    return extension.getSrcTy()->getScalarSizeInBits() < 32 ||
           (sum && !(isa<SExtInst>(extension) ? sum->hasNoSignedWrap()
                                              : sum->hasNoUnsignedWrap()));
  });
}

void workaround::revealExtendedIndices(Instruction &instruction) {
  if (!isa<FreezeInst>(instruction) ||
      !instruction.hasMetadata(hiddenExtension))
    return;
  instruction.replaceAllUsesWith(instruction.getOperand(0));
  instruction.eraseFromParent();
}

/// A vector that is stored back with one lane changed becomes a store of that
/// lane, which keeps the vector's alignment even if its index is unknown. Other
/// accesses then move past it (llvm-project#215530).
void workaround::keepInsertIntoLoaded(Instruction &instruction) {
  using namespace PatternMatch;
  auto loaded = m_Load(m_Value());
  if (match(&instruction, m_InsertElt(m_CombineOr(loaded, m_BitCast(loaded)),
                                      m_Value(), m_Unless(m_Constant()))))
    instruction.setOperand(
        0, IRBuilder<>(&instruction).CreateFreeze(instruction.getOperand(0)));
}

/// SILoadStoreOptimizer gives a load another's address and an offset. For a
/// load straight into LDS, that offset also moves the place in LDS.
void workaround::keepAddressesOfLoadsToLds(MachineFunction &function) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &load : block)
      if (load.mayStore() && nameOf(load).starts_with("GLOBAL_LOAD_LDS") &&
          !nameOf(load).contains("SADDR"))
        hideBehindCopy(load.getOperand(0));
}
