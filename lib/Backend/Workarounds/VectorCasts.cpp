// Faults in casts of vectors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoweringActions.h"
#include "Units.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace hsaco;

static unsigned lanesOf(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 0;
}

/// Cuts `vector` to `lanes`, or pads it with poison.
static Value *resize(IRBuilder<> &builder, Value *vector, unsigned lanes) {
  unsigned kept = std::min(lanes, lanesOf(vector->getType()));
  return builder.CreateShuffleVector(
      vector, createSequentialMask(0, kept, lanes - kept));
}

/// AMDGPUCodeGenPrepare folds `op (cast (select c, K, L)), M` into the select.
/// If the cast changes the number of lanes, the condition no longer fits, and
/// the IR is invalid.
void workaround::keepSelectBehindBitcast(Instruction &instruction) {
  auto *select = isa<BitCastInst>(instruction)
                     ? dyn_cast<SelectInst>(instruction.getOperand(0))
                     : nullptr;
  if (select && select->getCondition()->getType()->isVectorTy() &&
      lanesOf(select->getType()) != lanesOf(instruction.getType()))
    instruction.setOperand(0, IRBuilder<>(&instruction).CreateFreeze(select));
}

/// The type legaliser cannot extend a vector of which both the length and the
/// element's width are unusual, such as three i24. A truncation of one
/// merges with a later extension into just that.
void workaround::padUnusualExtension(Instruction &instruction) {
  if (!isa<TruncInst, ZExtInst, SExtInst, SIToFPInst, UIToFPInst>(instruction))
    return;
  Value *source = instruction.getOperand(0);
  unsigned lanes = lanesOf(source->getType());
  if (!lanes || isPowerOf2_32(lanes) ||
      is_contained({1u, 8u, 16u, 32u, 64u},
                   source->getType()->getScalarSizeInBits()))
    return;
  IRBuilder<> builder(&instruction);
  unsigned padded = PowerOf2Ceil(lanes);
  Value *extended = builder.CreateCast(
      cast<CastInst>(instruction).getOpcode(), resize(builder, source, padded),
      FixedVectorType::get(instruction.getType()->getScalarType(), padded));
  instruction.replaceAllUsesWith(resize(builder, extended, lanes));
  instruction.eraseFromParent();
}

/// A shuffle of five or six i16, say, may become an extension to three words,
/// which the type legaliser turns into a cast between different sizes.
void workaround::padUnusualShuffle(Instruction &instruction) {
  auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  if (!shuffle || !shuffle->getType()->isIntOrIntVectorTy() ||
      shuffle->getType()->getScalarSizeInBits() >= 32)
    return;
  unsigned from = lanesOf(shuffle->getOperand(0)->getType()),
           to = lanesOf(shuffle->getType());
  auto isUnusual = [](unsigned lanes) {
    return lanes > 4 && !isPowerOf2_32(lanes);
  };
  if (!isUnusual(from) && !isUnusual(to))
    return;
  IRBuilder<> builder(shuffle);
  unsigned padded = PowerOf2Ceil(std::max(from, to));
  SmallVector<int> mask(padded, PoisonMaskElem);
  for (auto [lane, source] : enumerate(shuffle->getShuffleMask()))
    mask[lane] = source < int(from) ? source : source - from + padded;
  Value *first = resize(builder, shuffle->getOperand(0), padded);
  Value *second = resize(builder, shuffle->getOperand(1), padded);
  shuffle->replaceAllUsesWith(
      resize(builder, builder.CreateShuffleVector(first, second, mask), to));
  shuffle->eraseFromParent();
}

static constexpr StringLiteral pausedMark = "hsaco-optimization-paused";

/// AMDGPULateCodeGenPrepare casts a vector that lives across blocks to words,
/// even if its elements cannot fill them. It skips what is `optnone`.
void workaround::pauseForUnusualElements(Function &function) {
  auto isUnusual = [](const Instruction &value) {
    unsigned width = value.getType()->getScalarSizeInBits();
    return lanesOf(value.getType()) && width && width < 32 && 32 % width;
  };
  if (function.hasOptNone() || none_of(instructions(function), isUnusual))
    return;
  function.addFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(pausedMark);
}

void workaround::resumeOptimization(Function &function) {
  if (!function.hasFnAttribute(pausedMark))
    return;
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(pausedMark);
}

/// A vector of one lane counts as a splat, so its cast is moved to the scalar.
/// Another combine moves it back, without end.
bool workaround::castsSingleLane(const SDNode *cast) {
  return cast->getValueType(0).getVectorElementCount().isScalar();
}

/// Loads that widen floats, and stores that narrow them, do not exist. For
/// vectors of unusual lengths they are left at the default, which is "legal".
void workaround::forbidConversionsInMemory(TargetLowering &lowering) {
  void (TargetLoweringBase::*setLoad)(unsigned, MVT, MVT,
                                      TargetLowering::LegalizeAction) =
      &LoweringActions::setLoadExtAction;
  for (MVT wide : MVT::fp_fixedlen_vector_valuetypes()) {
    for (MVT narrow : MVT::fp_fixedlen_vector_valuetypes()) {
      (lowering.*setLoad)(ISD::EXTLOAD, wide, narrow, TargetLowering::Expand);
      (lowering.*&LoweringActions::setTruncStoreAction)(wide, narrow,
                                                        TargetLowering::Expand);
    }
  }
}

/// A scalar in the first of four bf16 lanes counts as legal, but no pattern
/// selects it. The target's own lowering, for longer vectors, suits it.
void workaround::buildFourBf16FromScalar(TargetLowering &lowering) {
  setOperationAction(lowering, ISD::SCALAR_TO_VECTOR, MVT::v4bf16,
                     TargetLowering::Custom);
}

/// A load of words of which a few bits are used is narrowed to a type such as
/// `<1 x i1>`, and the code generator takes the rest of its byte to be zero.
void workaround::loadWholeBytes(Instruction &instruction) {
  auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load || !load->getType()->isIntOrIntVectorTy())
    return;
  Type *type = load->getType();
  const DataLayout &layout = load->getDataLayout();
  if (layout.typeSizeEqualsStoreSize(type))
    return;
  IRBuilder<> builder(load);
  Value *bytes = builder.CreateAlignedLoad(
      builder.getIntNTy(layout.getTypeStoreSizeInBits(type)),
      load->getPointerOperand(), load->getAlign(), load->isVolatile());
  copyMetadataForLoad(*cast<LoadInst>(bytes), *load);
  Value *bits = builder.CreateTrunc(
      bytes, builder.getIntNTy(layout.getTypeSizeInBits(type)));
  load->replaceAllUsesWith(builder.CreateBitCast(bits, type));
  load->eraseFromParent();
}
