// Faults that give a zero, or another number, the wrong sign.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../OptimizerFence.h"
#include "SelectionHooks.h"
#include "Units.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace hsaco;

/// `+0 - x` is selected as the negation modifier, which gives -0 for +0.
void workaround::fenceZeroMinuend(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() == ISD::FSUB && isNullFPConstant(node->getOperand(0)) &&
      !node->getFlags().hasNoSignedZeros())
    fenceOperand(dag, node, 0);
}

/// A product that is narrowed to f16 is selected as `v_fma_mix a, b, 0`, which
/// turns -0 into +0. Divisions end in such a product too.
void workaround::fenceNarrowedProduct(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::FP_ROUND ||
      node->getValueType(0).getSizeInBits() != 16)
    return;
  SDValue product = node->getOperand(0);
  if (product.getOpcode() == ISD::FMUL &&
      !product->getFlags().hasNoSignedZeros())
    fenceOperand(dag, node, 0);
}

/// `copysign` of 16-bit vectors may be given a wider vector for the signs, of
/// which its lowering takes the low halves.
bool workaround::widensVectorSign(SelectionDAG &, SDNode *node,
                                  SDValue result) {
  return result.getOpcode() == ISD::FCOPYSIGN &&
         result.getValueType().isVector() &&
         result.getOperand(1).getScalarValueSizeInBits() !=
             result.getScalarValueSizeInBits();
}

/// The negation of words that were cast to floats flips the last word alone, as
/// if they made one f64.
bool workaround::negatesPackedWords(const SDNode *node) {
  return node->getOpcode() == ISD::FNEG && node->getValueType(0).isVector() &&
         node->getOperand(0).getOpcode() == ISD::BITCAST &&
         node->getOperand(0).getOperand(0).getOpcode() == ISD::BUILD_VECTOR;
}

/// `min(max(x, +0), -0)` becomes a median, which is +0 for a positive x.
bool workaround::clampsBetweenZeros(SelectionDAG &dag, SDNode *,
                                    SDValue result) {
  return isAmdgpuNode(dag, result, "FMED3") &&
         count_if(result->op_values(), [](SDValue operand) {
           const auto *constant = dyn_cast<ConstantFPSDNode>(operand);
           return constant && constant->isZero();
         }) > 1;
}

/// The combine that takes the signs of a vector of f64 from its upper words
/// makes a type that does not exist for some lengths, and then drops the result
/// or crashes. It looks through conversions of the signs.
void workaround::copySignsOfDoublesSingly(Instruction &instruction) {
  using namespace PatternMatch;
  auto *type = dyn_cast<FixedVectorType>(instruction.getType());
  Value *magnitudes = nullptr, *signs = nullptr;
  if (!type ||
      !match(&instruction, m_CopySign(m_Value(magnitudes), m_Value(signs))))
    return;
  const Value *source = signs;
  while (!source->getType()->getScalarType()->isDoubleTy()) {
    if (!isa<FPTruncInst, FPExtInst>(source))
      return;
    source = cast<CastInst>(source)->getOperand(0);
  }
  IRBuilder<> builder(&instruction);
  Value *result = PoisonValue::get(type);
  for (unsigned lane : seq(type->getNumElements())) {
    Value *magnitude = builder.CreateExtractElement(magnitudes, lane),
          *sign = builder.CreateExtractElement(signs, lane);
    result = builder.CreateInsertElement(
        result, builder.CreateCopySign(magnitude, sign), lane);
  }
  instruction.replaceAllUsesWith(result);
  instruction.eraseFromParent();
}

/// The DAG builder turns `x < 0 ? x : 0` and the like into a minimum or
/// maximum, which may be either zero. It does not look through bitcasts.
void workaround::keepSelectOfZeros(Instruction &instruction) {
  using namespace PatternMatch;
  auto *select = dyn_cast<SelectInst>(&instruction);
  if (!select || !select->getType()->isFPOrFPVectorTy() ||
      select->hasNoSignedZeros())
    return;
  Value *left = nullptr, *right = nullptr;
  if (!is_contained({SPF_FMINNUM, SPF_FMAXNUM},
                    matchSelectPattern(select, left, right).Flavor) ||
      match(left, m_NonZeroFP()) || match(right, m_NonZeroFP()))
    return;
  IRBuilder<> builder(select);
  Type *type = select->getType();
  Type *bits =
      type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  Value *yes = builder.CreateBitCast(select->getTrueValue(), bits);
  Value *no = builder.CreateBitCast(select->getFalseValue(), bits);
  select->replaceAllUsesWith(builder.CreateBitCast(
      builder.CreateSelect(select->getCondition(), yes, no), type));
  select->eraseFromParent();
}

/// Conversions are stripped from the sign of a `copysign`, but there is no
/// pattern for a sign in the other 16-bit format.
void workaround::matchFormatOfSign(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::FCOPYSIGN)
    return;
  SDValue magnitude = node->getOperand(0), sign = node->getOperand(1);
  EVT type = magnitude.getValueType();
  if (type != sign.getValueType() && type.bitsEq(sign.getValueType()))
    dag.ReplaceAllUsesWith(SDValue(node, 0),
                           dag.getNode(ISD::FCOPYSIGN, SDLoc(node), type,
                                       magnitude,
                                       fence(dag, dag.getBitcast(type, sign))));
}

/// The patterns that pack a zero with another 16-bit float take -0 for +0.
void workaround::fenceNegativeZeroLane(SelectionDAG &dag, SDNode *node) {
  if (node->getOpcode() != ISD::BUILD_VECTOR || node->getNumOperands() != 2 ||
      ISD::isBuildVectorOfConstantFPSDNodes(node))
    return;
  for (unsigned lane : {0, 1})
    if (const auto *constant =
            dyn_cast<ConstantFPSDNode>(node->getOperand(lane));
        constant && constant->getValueAPF().isNegZero())
      fenceOperand(dag, node, lane);
}

static void fenceIfZerosMayTie(FCmpInst &comparison) {
  using namespace PatternMatch;
  if (comparison.isCommutative() || comparison.hasNoSignedZeros() ||
      any_of(comparison.operands(),
             [](Value *operand) { return match(operand, m_NonZeroFP()); }))
    return;
  for (Use &operand : comparison.operands())
    if (!isa<Constant>(operand))
      return fenceFromOptimizer(operand);
}

/// InstCombine rewrites a select between the converted operands of a comparison
/// as a minimum or maximum, which may choose the other of two zeros. Any
/// conversion may end up there: through memory, lanes, selects or `x * 1`.
void workaround::fenceComparisonsOfConverted(Module &module) {
  if (none_of(module, [](Function &function) {
        return any_of(instructions(function), IsaPred<FPExtInst, FPTruncInst>);
      }))
    return;
  for (Function &function : module)
    for (Instruction &each : instructions(function))
      if (auto *comparison = dyn_cast<FCmpInst>(&each))
        fenceIfZerosMayTie(*comparison);
}

/// `x * x + y`, fused, is taken never to be -0, but it can underflow to that.
static bool isFusedSquare(Value *value) {
  using namespace PatternMatch;
  Value *x = nullptr;
  return match(value, m_Intrinsic<Intrinsic::fma>(m_Value(x), m_Deferred(x))) &&
         !cast<Instruction>(value)->hasNoSignedZeros();
}

void workaround::fenceFusedSquare(Instruction &instruction) {
  using namespace PatternMatch;
  if (isFusedSquare(&instruction) &&
      !all_of(instruction.users(), [](User *user) {
        return isa<StoreInst>(user) ||
               match(user, m_Intrinsic<Intrinsic::fma>());
      }))
    fenceFromOptimizer(instruction.getOperandUse(0));
}

/// The code generator would still drop the `+ 0` after such a square.
void workaround::keepZeroAddedToSquare(Instruction &instruction) {
  using namespace PatternMatch;
  Value *square = nullptr;
  if (match(&instruction, m_FAdd(m_Value(square), m_PosZeroFP())) &&
      isFusedSquare(square))
    instruction.setOperand(0, IRBuilder<>(&instruction).CreateFreeze(square));
}
