// Faults that are avoided by keeping a pass from the code that it gets wrong.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace hsaco;

/// The search for CRC loops takes a test of any bit for one of the top bit, and
/// needs exponential time for a chain of selects (llvm-project#211711).
bool workaround::mayPassForChecksum(const Loop &loop) {
  BasicBlock *body = loop.getHeader();
  return loop.getNumBlocks() == 1 && any_of(body->phis(), [&](PHINode &phi) {
           return isa<SelectInst>(phi.getIncomingValueForBlock(body));
         });
}

/// Part of an exit test is taken never to change while another exit lets the
/// loop run, by a proof that mixes signed and unsigned (llvm-project#180870).
bool workaround::hasCompoundSideExit(const Loop &loop) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  return exits.size() > 1 && any_of(exits, [](BasicBlock *exit) {
           return match(exit->getTerminator(),
                        m_Br(m_LogicalOp(), m_BasicBlock(), m_BasicBlock()));
         });
}

/// The last step of the reduction that `step` is part of.
static const Instruction *rootOf(const Instruction *step) {
  while (step->isAssociative() && step->hasOneUse() &&
         step->user_back()->getOpcode() == step->getOpcode())
    step = step->user_back();
  return step;
}

/// Beside a product or an `and`, the SLP vectoriser takes `x + 0` for `x * 0`
/// or `x & 0` (llvm-project#180456). It makes such a sum itself, of a reduction
/// whose constants cancel.
bool workaround::mayAddZero(const Function &function) {
  SmallPtrSet<const Instruction *, 16> withConstant;
  return any_of(instructions(function), [&](const Instruction &step) {
    const auto *constant = isa<BinaryOperator>(step)
                               ? dyn_cast<ConstantInt>(step.getOperand(1))
                               : nullptr;
    return constant &&
           (constant->isZero() || !withConstant.insert(rootOf(&step)).second);
  });
}

/// A `memmove` within what a `memset` filled is dropped, even if it reads from
/// beyond that (llvm-project#206451).
bool workaround::movesAfterFilling(const Function &function) {
  return any_of(instructions(function), IsaPred<MemMoveInst>) &&
         any_of(instructions(function), IsaPred<MemSetInst>);
}

/// A chain of shuffles over three lanes, say, becomes a reduction though it
/// uses a lane twice (llvm-project#200778).
bool workaround::sumsOddShuffle(const Function &function) {
  return any_of(instructions(function), [](const Instruction &each) {
    const auto *shuffle = dyn_cast<ShuffleVectorInst>(&each);
    return shuffle && shuffle->getType()->isIntOrIntVectorTy() &&
           !isPowerOf2_64(shuffle->getShuffleMask().size()) &&
           any_of(shuffle->users(), IsaPred<BinaryOperator>);
  });
}

/// The index of a lane in memory becomes that of an address, which is signed
/// (llvm-project#212468).
bool workaround::hasNarrowLaneIndex(const Function &function) {
  return any_of(instructions(function), [](const Instruction &access) {
    if (!isa<ExtractElementInst, InsertElementInst>(access))
      return false;
    const auto *vector = cast<VectorType>(access.getOperand(0)->getType());
    const Value *index = access.getOperand(access.getNumOperands() - 1);
    return !isIntN(index->getType()->getIntegerBitWidth(),
                   vector->getElementCount().getKnownMinValue() - 1);
  });
}

/// An operation on a vector with one variable lane is done on that lane alone.
/// If it changes nothing there, whatever made the lane gets the operation's
/// flags (llvm-project#192607).
bool workaround::computesOnSingleLane(const Function &function) {
  return any_of(instructions(function), [](const Instruction &insertion) {
    return isa<InsertElementInst>(insertion) &&
           isa<Constant>(insertion.getOperand(0)) &&
           any_of(
               insertion.users(),
               IsaPred<BinaryOperator, UnaryOperator, CmpInst, IntrinsicInst>);
  });
}
