// Faults in rearranging control flow.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace hsaco;

/// StructurizeCFG hoists a free instruction, such as a negation, out of a block
/// whose phi it feeds, and then merges it as if that block had one predecessor
/// (llvm-project#183792). It leaves what has an operand in the block.
void workaround::keepPhiValuesInTheirBlocks(Instruction &instruction) {
  auto *phi = dyn_cast<PHINode>(&instruction);
  if (!phi)
    return;
  for (BasicBlock *block : phi->blocks()) {
    auto *value = dyn_cast<Instruction>(phi->getIncomingValueForBlock(block));
    auto isOfBlock = [&](const Value *operand) {
      const auto *definition = dyn_cast_or_null<Instruction>(operand);
      return definition && definition->getParent() == block;
    };
    if (block->getSingleSuccessor() && isOfBlock(value) &&
        !isa<PHINode>(value) && none_of(value->operands(), isOfBlock))
      phi->setIncomingValueForBlock(
          block, IRBuilder<>(block->getTerminator()).CreateFreeze(value));
  }
}

static bool isOrHoldsIrreducible(const Cycle *cycle) {
  return !cycle->isReducible() ||
         any_of(cycle->children(), isOrHoldsIrreducible);
}

/// If JumpThreading removes the other entry, it does not know the loop's header
/// for one, and copies it into the latch wrongly (llvm-project#203868).
bool workaround::hasLoopWithTwoEntries(const Function &function) {
  CycleInfo cycles;
  cycles.compute(const_cast<Function &>(function));
  return any_of(cycles.toplevel_cycles(), isOrHoldsIrreducible);
}

/// In a loop with several entries, FixIrreducible loses the phi values of a
/// block that branches to itself, or to two of the entries.
void workaround::splitEdgesOfIrreducibleLoops(Function &function) {
  if (hasLoopWithTwoEntries(function))
    SplitAllCriticalEdges(function);
}

/// StructurizeCFG may leave nested loops with one header, and later passes then
/// see only the outer. A boolean that leaves the inner loop keeps only the
/// lanes of the last turn.
void workaround::giveEachLoopItsHeader(Function &function) {
  SmallVector<BasicBlock *> headers;
  for (BasicBlock &block : function)
    if (block.hasNPredecessorsOrMore(3))
      headers.push_back(&block);
  if (headers.empty())
    return;
  DominatorTree dominators(function);
  while (!headers.empty()) {
    BasicBlock *header = headers.pop_back_val();
    SmallSetVector<BasicBlock *, 4> sources(from_range, predecessors(header));
    auto latches = filter_to_vector(sources, [&](BasicBlock *source) {
      return dominators.isReachableFromEntry(source) &&
             dominators.dominates(header, source);
    });
    auto *innermost = find_if(latches, [&](BasicBlock *latch) {
      return all_of(latches, [&](BasicBlock *other) {
        return dominators.dominates(latch, other);
      });
    });
    if (latches.size() < 2 || innermost == latches.end())
      continue;
    sources.remove(*innermost);
    headers.push_back(SplitBlockPredecessors(header, sources.getArrayRef(),
                                             ".outer", &dominators));
  }
}
