// Rules that are right for every number, and wrong for NaN or infinity.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../OptimizerFence.h"
#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace hsaco;

/// To save a literal, `x one K ? y : K` becomes `x one K ? y : x`, which is
/// wrong if x is NaN. So is the same with `ueq`.
bool workaround::selectsComparedNan(SelectionDAG &dag, SDNode *node,
                                    SDValue result) {
  if (node->getOpcode() != ISD::SELECT)
    return false;
  SDValue test = node->getOperand(0);
  if (test.getOpcode() != ISD::SETCC ||
      !test.getOperand(0).getValueType().isFloatingPoint() ||
      !is_contained({ISD::SETONE, ISD::SETUEQ},
                    cast<CondCodeSDNode>(test.getOperand(2))->get()))
    return false;
  return any_of(test->ops().take_front(2), [&](const SDUse &compared) {
    return !dag.isKnownNeverNaN(compared) &&
           (result == compared ||
            is_contained(result->op_values(), compared.get()));
  });
}

/// Most other values may yet turn out to be selects.
static bool isComputed(const Value *value) {
  return isa<Constant, BinaryOperator, IntrinsicInst, SIToFPInst, UIToFPInst>(
      value);
}

/// The values that a load could be replaced by, and that may be selects.
static SmallVector<const Value *> findStoredChoices(const Module &module) {
  SmallVector<const Value *> stored;
  for (const Function &function : module)
    for (const Instruction &each : instructions(function))
      if (auto *store = dyn_cast<StoreInst>(&each))
        if (const Value *value = store->getValueOperand();
            (value->getType()->isFPOrFPVectorTy() || isa<BitCastInst>(value)) &&
            !isComputed(value) && !isa<LoadInst>(value))
          stored.push_back(value);
  return stored;
}

static void fenceIfOfChosen(FCmpInst &comparison,
                            ArrayRef<const Value *> storedChoices) {
  if (comparison.isCommutative() ||
      (comparison.hasNoNaNs() && comparison.hasNoSignedZeros()))
    return;
  // A fence keeps a loop from being vectorised, so a plain ReLU gets none.
  bool mayLoadChoice = any_of(storedChoices, [&](const Value *stored) {
    return !comparison.hasOneUse() || stored != comparison.user_back();
  });
  for (Use &operand : comparison.operands())
    if (!isComputed(operand) && (mayLoadChoice || !isa<LoadInst>(operand)) &&
        any_of(comparison.users(), [&](const User *user) {
          return isa<SelectInst>(user) &&
                 is_contained(user->operand_values(), operand.get());
        }))
      return fenceFromOptimizer(operand);
}

/// InstCombine takes `y < K ? y : K` to be y if y is such a select too, though
/// the two may choose differently for a NaN or a zero.
void workaround::fenceComparisonsOfChosen(Module &module) {
  SmallVector<const Value *> storedChoices = findStoredChoices(module);
  for (Function &function : module)
    for (Instruction &each : instructions(function))
      if (auto *comparison = dyn_cast<FCmpInst>(&each))
        fenceIfOfChosen(*comparison, storedChoices);
}

/// The reciprocal of an approximate f64 division is refined by way of zero
/// times infinity, so that a divisor of either gives NaN.
void workaround::divideDoublesExactly(Instruction &instruction) {
  if (instruction.getOpcode() == Instruction::FDiv &&
      instruction.getType()->getScalarType()->isDoubleTy() &&
      !instruction.hasNoInfs())
    instruction.setHasApproxFunc(false);
}

static bool isMinimumOrMaximum(const SDNode *node) {
  return is_contained({ISD::FMINNUM, ISD::FMAXNUM, ISD::FMINNUM_IEEE,
                       ISD::FMAXNUM_IEEE, ISD::FMINIMUMNUM, ISD::FMAXIMUMNUM},
                      node->getOpcode());
}

/// `max(min(x, y), min(max(x, y), z))` is selected as `v_med3`, whose result
/// differs if an operand is NaN.
void workaround::fenceMedianOfNan(SelectionDAG &dag, SDNode *node) {
  if (isMinimumOrMaximum(node) && !node->getFlags().hasNoNaNs() &&
      all_of(node->op_values(), [](SDValue operand) {
        return isMinimumOrMaximum(operand.getNode());
      }))
    fenceOperand(dag, node, 0);
}

/// A negation is moved into the operands of `v_med3`. With a NaN among them
/// that gives the least of the others, which is then the wrong one.
bool workaround::negatesMedianOfNan(SelectionDAG &dag, const SDNode *node) {
  return node->getOpcode() == ISD::FNEG &&
         isAmdgpuNode(dag, node->getOperand(0), "FMED3") &&
         !all_of(node->getOperand(0)->op_values(),
                 [&](SDValue operand) { return dag.isKnownNeverNaN(operand); });
}

/// AMDGPUCodeGenPrepare turns `minnum(x - floor(x), 0.99…)` into `v_fract`,
/// which gives NaN for an infinity, and is then taken never to give one.
void workaround::keepFractionOfInfinity(Instruction &instruction) {
  using namespace PatternMatch;
  auto *minimum = dyn_cast<IntrinsicInst>(&instruction);
  Value *value = nullptr;
  if (minimum &&
      is_contained(
          {Intrinsic::minnum, Intrinsic::minimum, Intrinsic::minimumnum},
          minimum->getIntrinsicID()) &&
      !minimum->hasNoInfs() &&
      match(minimum->getOperand(0),
            m_FSub(m_Value(value),
                   m_Intrinsic<Intrinsic::floor>(m_Deferred(value)))))
    minimum->setOperand(
        0, IRBuilder<>(minimum).CreateFreeze(minimum->getOperand(0)));
}
