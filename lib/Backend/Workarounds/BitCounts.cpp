// Faults in counting and comparing the bits of narrow integers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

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

/// On x86, `x >> 16 == x & 255` is tested by a rotation, though 16 does not
/// divide the width of an i24 (llvm-project#220542).
void workaround::compareEndsOfOddWidth(Instruction &instruction) {
  using namespace PatternMatch;
  auto *test = dyn_cast<ICmpInst>(&instruction);
  if (!test || !test->isEquality() ||
      !match(test,
             m_c_ICmp(m_LogicalShift(m_Value(), m_Constant()), m_Value())))
    return;
  Value *a = test->getOperand(0), *b = test->getOperand(1);
  if (isPowerOf2_32(a->getType()->getScalarSizeInBits()))
    return;
  IRBuilder<> builder(test);
  test->setOperand(0, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, a, b));
  test->setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, b, a));
}
