// Faults in the rounding of conversions, mostly of 16-bit floats.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../OptimizerFence.h"
#include "Units.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace hsaco;

static bool contains(const Module &module,
                     function_ref<bool(const Instruction &)> isWanted) {
  return any_of(module, [&](const Function &function) {
    return any_of(instructions(function), isWanted);
  });
}

static bool widens(const Module &module, Type::TypeID format) {
  return contains(module, [&](const Instruction &instruction) {
    return isa<FPExtInst>(instruction) &&
           instruction.getOperand(0)->getType()->getScalarType()->getTypeID() ==
               format;
  });
}

/// InstCombine does an operation in the type that its result is narrowed to, if
/// that has as many digits as the operands. It forgets that f16 lacks the range
/// of bf16. Inlining can bring the two together, so the whole module counts.
void workaround::fenceNarrowingOfBf16(Module &module) {
  if (!widens(module, Type::BFloatTyID))
    return;
  for (Function &function : module) {
    for (Instruction &narrowing : instructions(function)) {
      if (!isa<FPTruncInst>(narrowing))
        continue;
      Value *wide = narrowing.getOperand(0);
      // A remainder is done in its operands' type, whatever the result's is.
      if (!narrowing.getType()->getScalarType()->isHalfTy() &&
          Operator::getOpcode(wide) != Instruction::FRem)
        continue;
      fenceFromOptimizer(narrowing.getOperandUse(0));
    }
  }
}

static bool convertsWideInteger(const Value *value, const DataLayout &layout) {
  if (!isa<SIToFPInst, UIToFPInst>(value))
    return false;
  const Value *integer = cast<CastInst>(value)->getOperand(0);
  return (isa<SIToFPInst>(value)
              ? ComputeMaxSignificantBits(integer, layout)
              : computeKnownBits(integer, layout).countMaxActiveBits()) > 16;
}

/// InstCombine takes an integer with few significant bits to be exact in f16,
/// however large it is. Widened again, it then is no infinity.
void workaround::fenceIntegersBeyondHalf(Module &module) {
  if (!widens(module, Type::HalfTyID))
    return;
  for (Function &function : module)
    for (Instruction &half : instructions(function))
      if (half.getType()->getScalarType()->isHalfTy() &&
          convertsWideInteger(isa<FPTruncInst>(half) ? half.getOperand(0)
                                                     : &half,
                              module.getDataLayout()))
        fenceResultFromOptimizer(half);
}

/// InstCombine takes an integer that was a float to have few significant bits,
/// even if it is negative and then converted as unsigned.
void workaround::fenceUnsignedThatWereFloats(Module &module) {
  if (!contains(module, IsaPred<FPToSIInst>))
    return;
  for (Function &function : module)
    for (Instruction &conversion : instructions(function))
      if (isa<UIToFPInst>(conversion) &&
          int(computeKnownBits(conversion.getOperand(0), module.getDataLayout())
                  .countMaxActiveBits()) >
              conversion.getType()->getFPMantissaWidth())
        fenceResultFromOptimizer(conversion);
}

/// The expansion that converts an integer of over 128 bits lets the exponent
/// overflow into the sign (llvm-project#189054).
void workaround::limitHugeInteger(Instruction &instruction) {
  if (!isa<SIToFPInst, UIToFPInst>(instruction))
    return;
  Value *value = instruction.getOperand(0);
  unsigned width = value->getType()->getScalarSizeInBits();
  bool isSigned = isa<SIToFPInst>(instruction);
  // The least power of two that is an infinity, in f32 for narrower formats.
  unsigned exponent =
      instruction.getType()->getScalarSizeInBits() <= 32 ? 128 : 1024;
  if (width <= exponent + isSigned ||
      instruction.getType()->getScalarSizeInBits() > 64)
    return;
  IRBuilder<> builder(&instruction);
  Value *limit =
      ConstantInt::get(value->getType(), APInt::getOneBitSet(width, exponent));
  value = builder.CreateBinaryIntrinsic(
      isSigned ? Intrinsic::smin : Intrinsic::umin, value, limit);
  if (isSigned)
    value = builder.CreateBinaryIntrinsic(Intrinsic::smax, value,
                                          builder.CreateNeg(limit));
  instruction.setOperand(0, value);
}

/// `a * b + c` in f64, rounded to odd, which a second rounding cannot spoil.
static Value *fuseRoundingToOdd(IRBuilder<> &builder, const CallInst &fma) {
  Type *wide = fma.getType()->getWithNewType(builder.getDoubleTy());
  Type *integer = wide->getWithNewType(builder.getInt64Ty());
  auto operand = [&](unsigned index) {
    return builder.CreateFPExt(fma.getOperand(index), wide);
  };
  Value *a = operand(0), *b = operand(1), *addend = operand(2);
  Value *product = builder.CreateFMul(a, b);
  // Knuth's two-sum gives the exact error.
  Value *sum = builder.CreateFAdd(product, addend);
  Value *ofAddend = builder.CreateFSub(sum, product);
  Value *lostOfProduct =
      builder.CreateFSub(product, builder.CreateFSub(sum, ofAddend));
  Value *error =
      builder.CreateFAdd(lostOfProduct, builder.CreateFSub(addend, ofAddend));

  Value *bits = builder.CreateBitCast(sum, integer);
  Value *overshoot = builder.CreateAShr(
      builder.CreateXor(bits, builder.CreateBitCast(error, integer)), 63);
  Value *odd = builder.CreateOr(builder.CreateAdd(bits, overshoot), 1);
  Value *isInexact = builder.CreateFCmpONE(error, ConstantFP::getZero(wide));
  return builder.CreateBitCast(builder.CreateSelect(isInexact, odd, bits),
                               wide);
}

/// An f64 as an f32, rounded to odd.
static Value *narrowRoundingToOdd(IRBuilder<> &builder, Value *wide) {
  Type *type = wide->getType(),
       *single = type->getWithNewType(builder.getFloatTy());
  Type *integer = type->getWithNewType(builder.getInt32Ty());
  Value *nearest = builder.CreateFPTrunc(wide, single);
  Value *got = builder.CreateUnaryIntrinsic(Intrinsic::fabs,
                                            builder.CreateFPExt(nearest, type));
  Value *wanted = builder.CreateUnaryIntrinsic(Intrinsic::fabs, wide);
  Value *overshoot =
      builder.CreateSExt(builder.CreateFCmpOGT(got, wanted), integer);
  Value *isInexact =
      builder.CreateZExt(builder.CreateFCmpONE(got, wanted), integer);
  Value *truncated =
      builder.CreateAdd(builder.CreateBitCast(nearest, integer), overshoot);
  return builder.CreateBitCast(builder.CreateOr(truncated, isInexact), single);
}

/// An integer as an f32, rounded to odd at 16 bits or more.
static Value *convertRoundingToOdd(IRBuilder<> &builder, const CastInst &cast) {
  Value *value = cast.getOperand(0), *magnitude = value;
  Type *type = value->getType();
  bool isSigned = isa<SIToFPInst>(cast);
  if (isSigned)
    magnitude = builder.CreateBinaryIntrinsic(Intrinsic::abs, value,
                                              builder.getFalse());
  Value *zeros = builder.CreateBinaryIntrinsic(
      Intrinsic::ctlz, builder.CreateOr(magnitude, 1), builder.getTrue());
  Value *dropped = builder.CreateLShr(
      builder.CreateLShr(Constant::getAllOnesValue(type), 16), zeros);
  // A bit among the dropped ones carries into the last that is kept.
  Value *sticky = builder.CreateAdd(builder.CreateAnd(value, dropped), dropped);
  Value *odd = builder.CreateAnd(builder.CreateOr(value, sticky),
                                 builder.CreateNot(dropped));
  return builder.CreateCast(cast.getOpcode(), odd,
                            type->getWithNewType(builder.getFloatTy()));
}

/// A fused multiply-add in bf16, and the conversion of a long integer to it,
/// are rounded to f32 first, and on the host an f64 is too. That can move them
/// onto a tie.
void workaround::roundToBf16Once(Instruction &instruction) {
  if (!instruction.getType()->getScalarType()->isBFloatTy())
    return;
  IRBuilder<> builder(&instruction);
  Value *odd = nullptr;
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
      call && call->getIntrinsicID() == Intrinsic::fma &&
      !call->hasApproxFunc())
    odd = narrowRoundingToOdd(builder, fuseRoundingToOdd(builder, *call));
  else if (isa<FPTruncInst>(instruction) && !instruction.hasApproxFunc() &&
           instruction.getOperand(0)->getType()->getScalarType()->isDoubleTy())
    odd = narrowRoundingToOdd(builder, instruction.getOperand(0));
  else if (isa<SIToFPInst, UIToFPInst>(instruction) &&
           instruction.getOperand(0)->getType()->getScalarSizeInBits() > 24)
    odd = convertRoundingToOdd(builder, cast<CastInst>(instruction));
  if (!odd)
    return;
  instruction.replaceAllUsesWith(
      builder.CreateFPTrunc(odd, instruction.getType()));
  instruction.eraseFromParent();
}
