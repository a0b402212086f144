// Vectorises and schedules very long blocks in pieces.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LongBlocks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;
using namespace hsaco;

// In instructions. Below the limit, code is as good as LLVM can make it.
static constexpr size_t longestWholeBlock = 8192;
static constexpr size_t pieceLength = 1024;

static bool isLong(const BasicBlock &block) {
  return block.size() > longestWholeBlock;
}

bool hsaco::hasLongBlock(const Function &function) {
  return any_of(function, isLong);
}

/// The first instruction of each piece but the first, in blocks that `applies`
/// to.
static SmallVector<Instruction *>
findCuts(Function &function, function_ref<bool(const BasicBlock &)> applies) {
  SmallVector<Instruction *> cuts;
  for (BasicBlock &block : make_filter_range(function, applies)) {
    size_t length = 0;
    for (Instruction &instruction :
         make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end()))
      if (++length % pieceLength == 0)
        cuts.push_back(&instruction);
  }
  return cuts;
}

PreservedAnalyses LongBlocksPass::run(Function &function,
                                      FunctionAnalysisManager &analyses) {
  if (!hasLongBlock(function))
    return PreservedAnalyses::all();
  SmallVector<Instruction *> cuts = findCuts(function, isLong);
  for (Instruction *cut : reverse(cuts))
    cut->getParent()->splitBasicBlock(cut);
  analyses.invalidate(function, PreservedAnalyses::none());

  FunctionPassManager passes;
  passes.addPass(SLPVectorizerPass());
  passes.addPass(VectorCombinePass());
  passes.addPass(EarlyCSEPass());
  passes.addPass(SimplifyCFGPass());
  passes.addPass(InstCombinePass());
  passes.run(function, analyses);

  for (Instruction *cut :
       findCuts(function, [](const BasicBlock &) { return true; })) {
    IRBuilder<> builder(cut);
    builder.CreateIntrinsic(Intrinsic::amdgcn_sched_barrier,
                            {builder.getInt32(0)});
  }
  return PreservedAnalyses::none();
}
