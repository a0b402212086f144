// Faults in folding a change of sign into the operand of an instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"
#include "Units.h"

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
