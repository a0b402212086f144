// Faults in folding a change or an extension of sign into the operand of an
// instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/CodeGen/SDPatternMatch.h"

using namespace llvm;
using namespace hsaco;

/// A negated float in a pair of integers becomes a modifier, which packed
/// integer instructions ignore (as in llvm-project#219728).
void workaround::fenceNegationInIntegerPair(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::BUILD_VECTOR ||
      node->getValueType(0) != MVT::v2i16)
    return;
  for (unsigned lane : {0, 1})
    if (peekThroughBitcasts(node->getOperand(lane)).getOpcode() == ISD::FNEG)
      fenceOperand(dag, node, lane);
}

/// The modifiers of a packed f32 instruction are matched as if its lanes had 16
/// bits: from a negation of two halves, and from a shift by 16.
void workaround::fenceHalvesInPairOfWords(SelectionDAG &dag, SDNode *node) {
  using namespace SDPatternMatch;
  if (node->getOpcode() != ISD::BUILD_VECTOR || node->getNumOperands() != 2 ||
      node->getValueType(0).getScalarSizeInBits() != 32)
    return;
  for (unsigned lane : {0, 1}) {
    SDValue word = peekThroughBitcasts(node->getOperand(lane));
    if (word.getOpcode() == ISD::FNEG && !word.getValueType().isVector())
      word = peekThroughBitcasts(word.getOperand(0));
    if (word.getOpcode() == ISD::FNEG ||
        sd_match(word, m_Trunc(m_Srl(m_Value(), m_SpecificInt(16)))))
      fenceOperand(dag, node, lane);
  }
}

/// To make a modifier of logic on a vector's sign bits, the selector extracts
/// the lane anew, with a node that it then never selects.
void workaround::fenceLogicOnSignsOfVector(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::EXTRACT_VECTOR_ELT ||
      !ISD::isBitwiseLogicOp(node->getOperand(0).getOpcode()))
    return;
  if (const ConstantSDNode *mask =
          isConstOrConstSplat(node->getOperand(0).getOperand(1));
      mask && (mask->isMinSignedValue() || mask->isMaxSignedValue()))
    fenceOperand(dag, node, 0);
}

static bool readsFloats(const MachineInstr &instruction) {
  // The format of the sources comes last, before the encoding.
  StringRef name = nameOf(instruction).rsplit("_e").first;
  return name.ends_with("F32") || name.ends_with("F16");
}

/// A byte or half that is extended with its sign becomes an SDWA operand. A
/// float instruction has no modifier for that, and extends it with zeros.
void workaround::keepSignExtensionsOfFloats(MachineFunction &function) {
  SmallVector<MachineOperand *> floats;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &extension : block)
      if (StringRef name = nameOf(extension);
          name.starts_with("V_BFE_I32") || name.starts_with("V_ASHRREV_I"))
        for (MachineOperand &use : function.getRegInfo().use_nodbg_operands(
                 extension.getOperand(0).getReg()))
          if (readsFloats(*use.getParent()))
            floats.push_back(&use);
  for (MachineOperand *use : floats)
    hideBehindCopy(*use);
}
