// Faults in intrinsics that programs call by name.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../OptimizerFence.h"
#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace hsaco;

/// InstCombine folds a median with an infinity as if no operand could be NaN
/// (llvm-project#216970), and one of constants as if -0 were +0 (#201896). It
/// makes a legacy product, whose zeros are positive, an ordinary one.
void workaround::fenceOperandsOfMisfolded(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call &&
      is_contained({Intrinsic::amdgcn_fmed3, Intrinsic::amdgcn_fmul_legacy,
                    Intrinsic::amdgcn_fma_legacy},
                   call->getIntrinsicID()))
    for (Use &operand : call->args())
      fenceFromOptimizer(operand);
}

/// `pow` is `exp2(y * log2 x)` even for a negative x (llvm-project#222248).
void workaround::raiseMagnitudeOfBase(Instruction &instruction) {
  auto *power = dyn_cast<IntrinsicInst>(&instruction);
  if (!power || power->getIntrinsicID() != Intrinsic::pow)
    return;
  IRBuilder<> builder(power);
  Type *type = power->getType();
  Value *x = power->getOperand(0), *y = power->getOperand(1);
  auto isWhole = [&](Value *value) {
    return builder.CreateFCmpOEQ(
        builder.CreateUnaryIntrinsic(Intrinsic::trunc, value), value);
  };
  Value *magnitude = builder.CreateBinaryIntrinsic(
      Intrinsic::pow, builder.CreateUnaryIntrinsic(Intrinsic::fabs, x), y,
      power);
  Value *isEven = isWhole(builder.CreateFMul(y, ConstantFP::get(type, 0.5)));
  Value *ofWhole = builder.CreateSelect(isEven, magnitude,
                                        builder.CreateCopySign(magnitude, x));
  Value *ofFraction = builder.CreateSelect(
      builder.createIsFPClass(x, fcNegNormal | fcNegSubnormal),
      ConstantFP::getQNaN(type), magnitude);
  power->replaceAllUsesWith(
      builder.CreateSelect(isWhole(y), ofWhole, ofFraction));
  power->eraseFromParent();
}

/// The low bits of a number are taken to be that number if the others are all
/// the same, even if they are ones (llvm-project#216310).
bool workaround::keepsSignOfField(SelectionDAG &dag, SDNode *node,
                                  SDValue result) {
  return isAmdgpuNode(dag, SDValue(node, 0), "BFE_U32") &&
         result == node->getOperand(0) && !dag.SignBitIsZero(result);
}
