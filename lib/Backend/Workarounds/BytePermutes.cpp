// Faults in picking bytes out of words.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BitSources.h"
#include "SelectionHooks.h"
#include "Units.h"

using namespace llvm;
using namespace hsaco;

/// The combines that form `v_perm_b32` lose track of bytes that are copies of a
/// sign (llvm-project#198708), and of the upper half of a 64-bit result. A
/// permutation is kept only if it provably moves each bit as its source did.
bool workaround::isWrongPermutation(SelectionDAG &dag, SDNode *node,
                                    SDValue result) {
  SDValue inner = result;
  while (inner.getNumOperands() == 1)
    inner = inner.getOperand(0);
  if (!isAmdgpuNode(dag, inner, "PERM") && node->getOpcode() != ISD::OR &&
      node->getOpcode() != ISD::FSHR)
    return false;
  if (node->getValueType(0) != result.getValueType())
    return true;
  // An `or` of booleans or of 64 bits is subject to other, sound combines.
  if (!isAmdgpuNode(dag, inner, "PERM") && result.getValueType() != MVT::i32)
    return false;
  BitTracer tracer(dag);
  return tracer.trace(SDValue(node, 0)) != tracer.trace(result);
}

/// SIPeepholeSDWA turns `v_ashrrev_i16 8` into an operand that is sign-extended
/// to 32 bits, where the instruction's upper half is zero
/// (llvm-project#198491). The 32-bit field extraction means what SDWA does.
void workaround::widenHighByteShift(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::SRA || node->getValueType(0) != MVT::i16)
    return;
  const auto *amount = dyn_cast<ConstantSDNode>(node->getOperand(1));
  if (!amount || amount->getZExtValue() != 8)
    return;
  SDLoc at(node);
  auto shift = [&](unsigned opcode, SDValue value, unsigned bits) {
    return dag.getNode(opcode, at, MVT::i32, value,
                       dag.getConstant(bits, at, MVT::i32));
  };
  SDValue word = dag.getAnyExtOrTrunc(node->getOperand(0), at, MVT::i32);
  SDValue byte = shift(ISD::SRA, shift(ISD::SHL, word, 16), 24);
  dag.ReplaceAllUsesWith(SDValue(node, 0),
                         dag.getNode(ISD::TRUNCATE, at, MVT::i16, byte));
}
