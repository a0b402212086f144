// Faults in the shortcuts for divisions of narrow integers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Operands of up to 24 bits are divided as floats. The quotient can then be one
// too large, once the dividend passes 2^22 (llvm-project#201186). Signed
// results are cut to the operands' width, which the quotient of the least value
// by -1 exceeds (#203436). In the DAG, a negative number passes for a narrow
// unsigned one (#194829).

#include "LoweringActions.h"
#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace hsaco;

static constexpr unsigned widestRightInFloats = 22, widestDoneInFloats = 24;

static bool isSigned(const Instruction &division) {
  return is_contained({Instruction::SDiv, Instruction::SRem},
                      division.getOpcode());
}

/// Rewrites `division` as an unsigned one that LLVM gets right. The magnitudes
/// of its operands are below 2^`bits`.
static Value *divideMagnitudes(BinaryOperator &division, unsigned bits,
                               const SimplifyQuery &query) {
  IRBuilder<> builder(&division);
  Type *type = division.getType(), *word = type->getWithNewBitWidth(32);
  // With no leading zeros, the operands get the long division.
  unsigned scale =
      bits > widestRightInFloats && bits <= widestDoneInFloats ? 32 - bits : 0;
  SmallVector<Value *, 2> magnitudes, signs;
  for (Value *operand : division.operands()) {
    Value *sign = Constant::getNullValue(type);
    if (isSigned(division) && !isKnownNonNegative(operand, query))
      sign = builder.CreateAShr(operand, type->getScalarSizeInBits() - 1);
    signs.push_back(sign);
    Value *magnitude = builder.CreateZExtOrTrunc(
        builder.CreateSub(builder.CreateXor(operand, sign), sign), word);
    if (bits <= widestRightInFloats)
      magnitude =
          builder.CreateAnd(magnitude, maskTrailingOnes<uint32_t>(bits));
    magnitudes.push_back(builder.CreateShl(magnitude, scale));
  }

  bool isRemainder = is_contained({Instruction::SRem, Instruction::URem},
                                  division.getOpcode());
  Value *result =
      isRemainder ? builder.CreateLShr(
                        builder.CreateURem(magnitudes[0], magnitudes[1]), scale)
                  : builder.CreateUDiv(magnitudes[0], magnitudes[1]);
  Value *sign = isRemainder ? signs[0] : builder.CreateXor(signs[0], signs[1]);
  return builder.CreateSub(
      builder.CreateXor(builder.CreateZExtOrTrunc(result, type), sign), sign);
}

/// The width of the magnitudes, if LLVM would take a faulty shortcut.
static std::optional<unsigned> faultyWidth(BinaryOperator &division,
                                           const SimplifyQuery &query) {
  unsigned width = division.getType()->getScalarSizeInBits(), bits = 0;
  bool mayAllBeNegative = true;
  for (Value *operand : division.operands()) {
    KnownBits known = computeKnownBits(operand, query);
    mayAllBeNegative &= !known.isNonNegative();
    bits = std::max(bits,
                    isSigned(division) && !known.isNonNegative()
                        ? ComputeMaxSignificantBits(operand, query.DL, query.AC,
                                                    &division, query.DT)
                        : known.countMaxActiveBits());
  }
  bool isImprecise = bits > widestRightInFloats && bits <= widestDoneInFloats;
  bool isShortened =
      bits < width && bits <= (width > 32 ? 32 : widestDoneInFloats);
  if (isImprecise || (isSigned(division) && mayAllBeNegative && isShortened))
    return bits;
  return std::nullopt;
}

/// LLVM judges each lane of a vector by itself.
static void scalarize(BinaryOperator &division,
                      SmallVectorImpl<BinaryOperator *> &divisions) {
  IRBuilder<> builder(&division);
  auto *type = cast<FixedVectorType>(division.getType());
  Value *result = PoisonValue::get(type);
  for (unsigned lane : seq(type->getNumElements())) {
    Value *dividend =
        builder.CreateExtractElement(division.getOperand(0), lane);
    Value *divisor = builder.CreateExtractElement(division.getOperand(1), lane);
    Value *part = builder.CreateBinOp(division.getOpcode(), dividend, divisor);
    if (auto *made = dyn_cast<BinaryOperator>(part))
      divisions.push_back(made);
    result = builder.CreateInsertElement(result, part, lane);
  }
  division.replaceAllUsesWith(result);
  division.eraseFromParent();
}

void workaround::narrowDivisions(Function &function) {
  SmallVector<BinaryOperator *> divisions;
  for (Instruction &instruction : instructions(function))
    // Up to 32 bits, a division by a constant becomes a product.
    if (instruction.isIntDivRem() &&
        (!isa<Constant>(instruction.getOperand(1)) ||
         instruction.getType()->getScalarSizeInBits() > 32))
      divisions.push_back(cast<BinaryOperator>(&instruction));
  if (divisions.empty())
    return;

  DominatorTree dominators(function);
  AssumptionCache assumptions(function);
  // Last first, so that each is judged by the operands that it was written
  // with.
  while (!divisions.empty()) {
    BinaryOperator *division = divisions.pop_back_val();
    SimplifyQuery query(function.getDataLayout(), &dominators, &assumptions,
                        division);
    if (division->getType()->isVectorTy()) {
      scalarize(*division, divisions);
    } else if (isKnownToBeAPowerOfTwo(division->getOperand(1), true, query) &&
               (division->getType()->isIntegerTy(32) ||
                isa<Constant>(division->getOperand(1)))) {
      // That is left to the DAG, which makes a shift of it.
    } else if (std::optional<unsigned> bits = faultyWidth(*division, query)) {
      division->replaceAllUsesWith(divideMagnitudes(*division, *bits, query));
      division->eraseFromParent();
    }
  }
}

/// What the IR leaves to the DAG, which at -O0 is everything, gets no shortcut.
SDValue workaround::hideRangeOfDividend(SelectionDAG &dag, SDValue value) {
  unsigned opcode = value.getOpcode();
  if (opcode != ISD::SDIVREM &&
      !(opcode == ISD::UDIVREM && value.getValueType() == MVT::i32))
    return value;
  return dag.getNode(opcode, SDLoc(value), value->getVTList(),
                     fence(dag, value.getOperand(0)), value.getOperand(1));
}

/// A 16-bit quotient and remainder of the same operands are joined into one
/// operation, which is left at the default of "legal" and does not exist.
void workaround::forbidShortDivisionWithRemainder(TargetLowering &lowering) {
  setOperationAction(lowering, {ISD::SDIVREM, ISD::UDIVREM}, MVT::i16,
                     TargetLowering::Expand);
}
