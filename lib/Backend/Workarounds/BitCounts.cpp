// A fault in counting the zeros of a narrow integer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"
#include "Units.h"

using namespace llvm;
using namespace hsaco;

/// `x == 0 ? -1 : ctlz(x)` becomes `v_ffbh_u32` for any width, and so also
/// counts the zeros that widen x.
bool workaround::countsZerosOfWord(SelectionDAG &, SDNode *node, SDValue) {
  return node->getOpcode() == ISD::SELECT &&
         node->getValueType(0) != MVT::i32 &&
         any_of(node->op_values(), [](SDValue operand) {
           return is_contained({ISD::CTLZ, ISD::CTLZ_ZERO_UNDEF},
                               operand.getOpcode());
         });
}
