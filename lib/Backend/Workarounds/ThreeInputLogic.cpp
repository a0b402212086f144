// The fault in selecting three-input logic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace hsaco;

/// To find the truth table of `v_bitop3`, the selector replaces an operand with
/// that operand's own, even while another part of the expression still refers
/// to it (llvm-project#212335). With shared values fenced, it sees only trees.
void workaround::fenceSharedLogic(SelectionDAG &dag, SDNode *node) {
  if (!ISD::isBitwiseLogicOp(node->getOpcode()) ||
      node->getValueType(0) == MVT::i1)
    return;
  // Both operands are judged first, since a fence takes a use away.
  SmallVector<unsigned, 2> shared;
  for (unsigned index : {0, 1})
    if (SDValue operand = node->getOperand(index);
        ISD::isBitwiseLogicOp(operand.getOpcode()) && !operand.hasOneUse())
      shared.push_back(index);
  if (!shared.empty() && dag.getSubtarget().checkFeatures("+bitop3-insts"))
    for (unsigned index : shared)
      fenceOperand(dag, node, index);
}
