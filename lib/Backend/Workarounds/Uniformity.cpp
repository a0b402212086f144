// Faults in telling which values all lanes share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"
#include "Workarounds.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace hsaco;

/// `thread_id & mask` counts as uniform if the mask clears the lane's bits,
/// even if the mask itself differs from lane to lane. With those bits cleared
/// first, the rule matches only the part for which it holds.
void workaround::keepMaskedThreadIdDivergent(Instruction &instruction) {
  using namespace PatternMatch;
  constexpr unsigned laneBits = 5;
  if (instruction.getOpcode() != Instruction::And)
    return;
  for (unsigned index : {0, 1}) {
    Value *id = instruction.getOperand(index);
    Value *mask = instruction.getOperand(1 - index);
    if (match(id, m_Intrinsic<Intrinsic::amdgcn_workitem_id_x>()) &&
        !isa<Constant>(mask) &&
        computeKnownBits(mask, instruction.getDataLayout())
                .countMinTrailingZeros() >= laneBits)
      instruction.setOperand(
          index, IRBuilder<>(&instruction)
                     .CreateAnd(id, maskTrailingZeros<uint32_t>(laneBits)));
  }
}

/// AMDGPUUniformIntrinsicCombine takes what it makes of a ballot to be uniform
/// everywhere, even after a loop that lanes leave at different turns
/// (llvm-project#220009). A module with ballots goes without that pass.
bool workaround::hasBallots(const Module &module) {
  return any_of(module, [](const Function &function) {
    return function.getIntrinsicID() == Intrinsic::amdgcn_ballot &&
           !function.use_empty();
  });
}

/// `(x << 1) + y` is selected as a scalar instruction even if it is divergent
/// (llvm-project#198508). A chain of them is then computed from one lane alone.
void workaround::keepShiftAndAddDivergent(SelectionDAG &dag, SDNode *node) {
  if (!node->isMachineOpcode() || !node->isDivergent())
    return;
  const TargetInstrInfo &info = *dag.getSubtarget().getInstrInfo();
  StringRef name = info.getName(node->getMachineOpcode());
  unsigned amount = 0;
  if (!name.consume_front("S_LSHL") || name.consumeInteger(10, amount))
    return;
  static const unsigned opcode = findOpcode(info, "V_LSHL_ADD_U32_e64");
  dag.SelectNodeTo(node, opcode, MVT::i32, node->getOperand(0),
                   dag.getTargetConstant(amount, SDLoc(node), MVT::i32),
                   node->getOperand(1));
}
