// Faults of InstCombine, which host code has too.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../OptimizerFence.h"
#include "Units.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hsaco;

/// `select m, (masked.load p, m), y` becomes a masked load at the place of the
/// select, past any store between the two (llvm-project#215453).
void workaround::keepMaskedLoadInPlace(Instruction &instruction) {
  auto *load = dyn_cast<IntrinsicInst>(&instruction);
  if (!load || !is_contained({Intrinsic::masked_load, Intrinsic::masked_gather},
                             load->getIntrinsicID()))
    return;
  Value *frozen = IRBuilder<>(load->getNextNode()).CreateFreeze(load);
  load->replaceUsesWithIf(frozen,
                          [&](Use &use) { return use.getUser() != frozen; });
}

/// The product of lanes that are 0 or -1 is taken to be 0 or 1, which holds
/// only for an even number of lanes.
void workaround::splitProductOfOddLength(Instruction &instruction) {
  auto *product = dyn_cast<IntrinsicInst>(&instruction);
  if (!product || product->getIntrinsicID() != Intrinsic::vector_reduce_mul)
    return;
  Value *vector = product->getOperand(0);
  auto *type = dyn_cast<FixedVectorType>(vector->getType());
  if (!type || type->getNumElements() % 2 == 0)
    return;
  IRBuilder<> builder(product);
  unsigned last = type->getNumElements() - 1;
  Value *result = builder.CreateExtractElement(vector, last);
  if (last)
    result = builder.CreateMul(
        result, builder.CreateMulReduce(builder.CreateShuffleVector(
                    vector, createSequentialMask(0, last, 0))));
  product->replaceAllUsesWith(result);
  product->eraseFromParent();
}

/// `ldexp(ldexp(x, a), b)` becomes `ldexp(x, a + b)`, and the sum may wrap. The
/// device libs keep their own exponents small.
void workaround::clampExponent(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || call->getFunction()->getName().starts_with("__oc") ||
      (callee->getIntrinsicID() != Intrinsic::ldexp &&
       !callee->getName().starts_with("__ocml_ldexp_f")))
    return;
  // Enough to take any f64 to zero or infinity.
  constexpr int64_t largest = 1 << 12;
  Value *exponent = call->getOperand(1);
  if (exponent->getType()->getScalarSizeInBits() < 16)
    return;
  IRBuilder<> builder(call);
  for (auto [limit, bound] : {std::pair(Intrinsic::smax, -largest),
                              std::pair(Intrinsic::smin, largest)})
    exponent = builder.CreateBinaryIntrinsic(
        limit, exponent, ConstantInt::getSigned(exponent->getType(), bound));
  call->setOperand(1, exponent);
}

/// The rules for comparing two rotations (llvm-project#223262) and for the
/// place of the lowest bit (#200583) need a width that is a power of two. A
/// rotation may still be two shifts.
void workaround::fenceBitsOfOddWidth(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if ((call ? is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::ctlz},
                           call->getIntrinsicID())
            : instruction.getOpcode() == Instruction::LShr) &&
      !isPowerOf2_32(instruction.getType()->getScalarSizeInBits()))
    fenceResultFromOptimizer(instruction);
}

/// The first lane of `x - y` is taken from `splat(x) - y`, with any flags that
/// only the latter has (llvm-project#199782).
void workaround::dropFlagsBesideSplat(Instruction &instruction) {
  if (isa<BinaryOperator>(instruction) &&
      any_of(instruction.operands(), [](const Value *operand) {
        const auto *splat = dyn_cast<ShuffleVectorInst>(operand);
        return splat && splat->isZeroEltSplat() &&
               !isa<InsertElementInst>(splat->getOperand(0));
      }))
    instruction.dropPoisonGeneratingFlags();
}

/// A funnel shift from zeros becomes a shift by the width in the lanes whose
/// count is 0 (llvm-project#210605). A shuffle is moved past an intrinsic with
/// two results as if it had one (#176548).
void workaround::fenceOperandOfVectorIntrinsic(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call &&
      is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::frexp,
                    Intrinsic::modf, Intrinsic::sincos},
                   call->getIntrinsicID()) &&
      call->getOperand(0)->getType()->isVectorTy())
    fenceFromOptimizer(call->getOperandUse(call->arg_size() - 1));
}
