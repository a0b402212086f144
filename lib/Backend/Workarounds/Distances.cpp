// Where a type has no unsigned maximum, the distance of two numbers whose order
// is known becomes `abs(a - b)`, though the difference may have its top bit
// set.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoweringActions.h"
#include "Units.h"

#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace hsaco;

void workaround::combineDistances(TargetLowering &lowering) {
  (lowering.*&LoweringActions::setTargetDAGCombine)(ISD::ABDU);
}

/// Scalars of up to 32 bits have a maximum, and bytes are widened first.
SDValue workaround::expandDistance(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::ABDU)
    return {};
  EVT type = node->getValueType(0);
  SDValue a = node->getOperand(0), b = node->getOperand(1);
  if (type.getScalarSizeInBits() <= (type.isVector() ? 8 : 32) ||
      (dag.SignBitIsZero(a) && dag.SignBitIsZero(b)))
    return {};
  SDLoc at(node);
  return dag.getNode(ISD::OR, at, type,
                     dag.getNode(ISD::USUBSAT, at, type, a, b),
                     dag.getNode(ISD::USUBSAT, at, type, b, a));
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
  if (match(&instruction,
            m_Intrinsic<Intrinsic::abs>(m_Sub(m_Value(a), m_Value(b)))) &&
      isa<ZExtInst>(a) && isa<ZExtInst>(b))
    return false;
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

/// The host's selector has no hooks, so there the IR is matched.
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
