// Faults in sums and differences that are wider than a register.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace hsaco;

/// `(x + y) + 0 + carry` becomes `x + y + carry`, which has the same sum but
/// not the same carry out (llvm-project#204362).
bool workaround::changesCarryOut(SelectionDAG &, SDNode *node, SDValue) {
  return is_contained({ISD::UADDO_CARRY, ISD::USUBO_CARRY},
                      node->getOpcode()) &&
         node->hasAnyUseOfValue(1);
}

/// A 24-bit product ignores the top byte of its operands, so their masks are
/// dropped. With a 64-bit addition it is then selected as `v_mad_u64_u32`,
/// which multiplies all 32 bits (llvm-project#198729).
void workaround::fence24BitProduct(SelectionDAG &dag, SDNode *node) {
  if (!is_contained({ISD::ADD, ISD::PTRADD, ISD::OR}, node->getOpcode()) ||
      node->getValueType(0) != MVT::i64)
    return;
  for (unsigned index : {0, 1}) {
    SDValue product = peekThroughBitcasts(node->getOperand(index));
    if (is_contained({ISD::BUILD_VECTOR, ISD::BUILD_PAIR}, product.getOpcode()))
      product = product.getOperand(0);
    bool isSigned = isAmdgpuNode(dag, product, "MUL_I24");
    if ((isSigned || isAmdgpuNode(dag, product, "MUL_U24")) &&
        any_of(product->op_values(), [&](SDValue factor) {
          return (isSigned
                      ? dag.ComputeMaxSignificantBits(factor)
                      : dag.computeKnownBits(factor).countMaxActiveBits()) > 24;
        }))
      fenceOperand(dag, node, index);
  }
}
