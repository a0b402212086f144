// Faults in sums and differences that are wider than a register.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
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

static bool isDifference(Value *value, Value *minuend, Value *subtrahend) {
  using namespace PatternMatch;
  auto *constant = dyn_cast<Constant>(subtrahend);
  return match(value, m_Sub(m_Specific(minuend), m_Specific(subtrahend))) ||
         (constant &&
          match(value, m_Add(m_Specific(minuend),
                             m_Specific(ConstantExpr::getNeg(constant)))));
}

/// Whether `instruction` is the unsigned distance of `a` and `b`, which it
/// sets, and if so whether that is negated.
static std::optional<bool> matchDistance(Instruction &instruction, Value *&a,
                                         Value *&b) {
  using namespace PatternMatch;
  if (match(&instruction, m_Sub(m_UMax(m_Value(a), m_Value(b)),
                                m_c_UMin(m_Deferred(a), m_Deferred(b)))))
    return false;
  if (match(&instruction, m_Sub(m_UMin(m_Value(a), m_Value(b)),
                                m_c_UMax(m_Deferred(a), m_Deferred(b)))))
    return true;
  CmpPredicate predicate;
  Value *yes = nullptr, *no = nullptr;
  if (!match(&instruction, m_Select(m_ICmp(predicate, m_Value(a), m_Value(b)),
                                    m_Value(yes), m_Value(no))) ||
      !ICmpInst::isUnsigned(predicate))
    return std::nullopt;
  if (ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate))
    std::swap(a, b);
  if (isDifference(yes, a, b) && isDifference(no, b, a))
    return false;
  if (isDifference(yes, b, a) && isDifference(no, a, b))
    return true;
  return std::nullopt;
}

/// Where a type has no unsigned maximum, the distance of two numbers whose
/// order is known becomes `abs(a - b)`, though the difference may have its top
/// bit set.
void workaround::expandWideDistance(Instruction &instruction) {
  Value *a = nullptr, *b = nullptr;
  if (instruction.getType()->getScalarSizeInBits() <= 32)
    return;
  std::optional<bool> isNegated = matchDistance(instruction, a, b);
  if (!isNegated)
    return;
  IRBuilder<> builder(&instruction);
  Value *above = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, a, b);
  Value *below = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, b, a);
  Value *distance = builder.CreateOr(above, below);
  instruction.replaceAllUsesWith(*isNegated ? builder.CreateNeg(distance)
                                            : distance);
  instruction.eraseFromParent();
}
