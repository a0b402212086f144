// Faults in making control flow structured.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/IR/CycleInfo.h"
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

/// In a loop with several entries, FixIrreducible loses the phi values of a
/// block that branches to itself, or to two of the entries.
void workaround::splitEdgesOfIrreducibleLoops(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  if (any_of(cycles.toplevel_cycles(), isOrHoldsIrreducible))
    SplitAllCriticalEdges(function);
}

/// StructurizeCFG may leave two nested loops with one header, and LCSSA then
/// sees only the outer. A boolean that goes from the inner loop straight into a
/// later phi keeps only the lanes of the last turn. A copy on the way gets them
/// merged.
void workaround::copyBooleansLeavingInnerLoops(Function &function) {
  if (none_of(function, [](const BasicBlock &header) {
        return header.hasNPredecessorsOrMore(3);
      }))
    return;
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis())
      for (BasicBlock *from : phi.blocks())
        if (auto *value =
                dyn_cast<Instruction>(phi.getIncomingValueForBlock(from));
            value && value->getType()->isIntOrIntVectorTy(1) &&
            value->getParent() != from)
          phi.setIncomingValueForBlock(
              from, IRBuilder<>(from, from->getFirstInsertionPt())
                        .CreateFreeze(value));
}
