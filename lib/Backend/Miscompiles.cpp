// Steers code past mistakes of LLVM 22's AMDGPU code generator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Miscompiles.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

/// Passes `value` through an empty asm statement, so that no pattern sees where
/// it came from. (`llvm.arithmetic.fence` does not compile for uniform values.)
static Value *hide(IRBuilder<> &builder, Value *value) {
  Type *type = value->getType();
  auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector)
    return builder.CreateCall(
        InlineAsm::get(FunctionType::get(type, type, /*isVarArg=*/false), "",
                       isa<Constant>(value) ? "=s,0" : "=v,0",
                       /*hasSideEffects=*/false),
        value);
  Value *result = PoisonValue::get(type);
  for (unsigned index : seq(vector->getNumElements()))
    result = builder.CreateInsertElement(
        result, hide(builder, builder.CreateExtractElement(value, index)),
        index);
  return result;
}

/// Whether `value` spans several registers, of which one is always all ones.
static bool hasWordOfOnes(Value *value, const DataLayout &layout) {
  Type *type = value->getType();
  if (isa<Constant>(value) ||
      !is_contained({32u, 64u, 128u}, type->getScalarSizeInBits()) ||
      type->isIntegerTy(32))
    return false;
  APInt ones = computeKnownBits(value, layout).One;
  for (unsigned bit = 0; bit < ones.getBitWidth(); bit += 32)
    if (ones.extractBits(32, bit).isAllOnes())
      return true;
  auto *vector = dyn_cast<FixedVectorType>(type);
  return vector && any_of(seq(vector->getNumElements()), [&](unsigned index) {
           auto *element =
               dyn_cast_or_null<Constant>(findScalarElement(value, index));
           return element && element->isAllOnesValue();
         });
}

static bool isSignedProduct(Value *value) {
  while (isa<ExtractElementInst, UnaryOperator>(value))
    value = cast<Instruction>(value)->getOperand(0);
  auto *product = dyn_cast<Instruction>(value);
  return product && product->getOpcode() == Instruction::FMul &&
         !product->hasNoSignedZeros();
}

/// Whether `value` holds a normal float that no instruction has built in.
static bool hasFloatLiteral(Value *value) {
  if (auto *vector = dyn_cast<FixedVectorType>(value->getType()))
    return any_of(seq(vector->getNumElements()), [&](unsigned index) {
      Value *element = findScalarElement(value, index);
      return element && hasFloatLiteral(element);
    });
  auto *constant = dyn_cast<ConstantFP>(value);
  return constant && constant->getValue().isNormal() &&
         !is_contained({-1, 0, 1, 2}, constant->getValue().getExactLog2Abs());
}

static bool isMiscompiled(const Instruction &user, Value *operand) {
  // `x one K ? y : K` becomes `x one K ? y : x`, which is wrong if x is NaN.
  if (const auto *compare = dyn_cast<FCmpInst>(&user))
    return is_contained({FCmpInst::FCMP_ONE, FCmpInst::FCMP_UEQ},
                        compare->getPredicate()) &&
           !compare->hasNoNaNs() && hasFloatLiteral(operand);
  // A product that is narrowed to f16 is selected as `v_fma_mix a, b, 0`, which
  // turns -0 into +0.
  if (isa<FPTruncInst>(user))
    return user.getType()->getScalarType()->isHalfTy() &&
           operand->getType()->getScalarType()->isFloatTy() &&
           isSignedProduct(operand);
  // SIFoldOperands turns a 32-bit `or x, -1` into `x`. It meets one when a wide
  // `or` is split late.
  auto *atomic = dyn_cast<AtomicRMWInst>(&user);
  bool isOr = atomic ? atomic->getOperation() == AtomicRMWInst::Or
                     : user.getOpcode() == Instruction::Or;
  return isOr && hasWordOfOnes(operand, user.getDataLayout());
}

void hsaco::avoidMiscompiles(Module &module) {
  for (Function &function : module) {
    for (Instruction &user : instructions(function)) {
      for (Use &operand : user.operands()) {
        if (!isMiscompiled(user, operand))
          continue;
        IRBuilder<> builder(&user);
        operand = hide(builder, operand);
      }
    }
  }
}
