// Faults that are avoided by keeping a pass from the code that it gets wrong.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace hsaco;

/// The search for CRC loops takes a test of any bit for one of the top bit, and
/// needs exponential time for a chain of selects (llvm-project#211711).
bool workaround::mayPassForChecksum(const Loop &loop) {
  BasicBlock *body = loop.getHeader();
  return loop.getNumBlocks() == 1 && any_of(body->phis(), [&](PHINode &phi) {
           return isa<SelectInst>(phi.getIncomingValueForBlock(body));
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
