// Says where in LLVM's pipelines each workaround runs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds.h"
#include "SelectionHooks.h"
#include "Units.h"

#include "hsaco/Backend/Backend.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::workaround;

namespace {
class IrStep : public FunctionPass {
public:
  explicit IrStep(std::function<void(Function &)> step, bool keepsCfg = true)
      : FunctionPass(id), step(std::move(step)), keepsCfg(keepsCfg) {}
  StringRef getPassName() const override { return "Avoid miscompiles"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    if (keepsCfg)
      usage.setPreservesCFG();
  }
  bool runOnFunction(Function &function) override {
    step(function);
    return true;
  }

private:
  static inline char id = 0;
  std::function<void(Function &)> step;
  bool keepsCfg;
};

class MachineStep : public MachineFunctionPass {
public:
  explicit MachineStep(std::initializer_list<void (*)(MachineFunction &)> steps)
      : MachineFunctionPass(id), steps(steps) {}
  StringRef getPassName() const override { return "Avoid miscompiles"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    for (auto *step : steps)
      step(function);
    return true;
  }

private:
  static inline char id = 0;
  std::vector<void (*)(MachineFunction &)> steps;
};
} // namespace

static void onInstructions(Function &function,
                           ArrayRef<void (*)(Instruction &)> steps) {
  for (auto *step : steps)
    for (Instruction &each : make_early_inc_range(instructions(function)))
      step(each);
}

static Pass *onInstructions(void (*step)(Instruction &)) {
  return new IrStep(
      [step](Function &function) { onInstructions(function, step); });
}

void workaround::beforeAnyOptimizer(Module &module) {
  fenceNarrowingOfBf16(module);
  fenceIntegersBeyondHalf(module);
  fenceUnsignedThatWereFloats(module);
  fenceComparisonsOfChosen(module);
  fenceComparisonsOfConverted(module);
  for (Function &function : module)
    onInstructions(function,
                   {keepMaskedLoadInPlace, splitProductOfOddLength,
                    clampExponent, fenceBitsOfOddWidth, dropFlagsBesideSplat,
                    fenceOperandOfVectorIntrinsic, fenceFusedSquare});
}

static void afterAnyOptimizer(Module &module) {
  for (Function &function : module)
    onInstructions(function, {limitHugeInteger, roundToBf16Once, loadWholeBytes,
                              keepInsertIntoLoaded, keepZeroAddedToSquare});
}

/// The register allocator of level 0 keeps all scalars in the lanes of vector
/// registers, and can lose a mask that goes round a loop.
unsigned workaround::codeGenLevel(const BackendOptions &options) {
  return std::max<unsigned>(options.optLevel, options.avoidMiscompiles);
}

void workaround::beforeOptimizer(Module &module) {
  beforeAnyOptimizer(module);
  keepCrossLaneInItsTurn(module);
  for (Function &function : module) {
    avoidHalfRegisters(function);
    onInstructions(function, {hideSummedConstant, strengthenExchange,
                              fenceOperandsOfMisfolded, splitArrayInBuffer});
  }
}

bool workaround::skipsInOptimizer(StringRef pass, const Function &function) {
  if (pass == "LoopVectorizePass")
    return accessesBufferElements(function) || hasMisjudgedCounter(function);
  // For the host's wide vectors it has more faults, such as
  // llvm-project#221240.
  if (pass == "SLPVectorizerPass")
    return !function.getParent()->getTargetTriple().isAMDGPU() ||
           accessesBufferElements(function) || mayAddZero(function);
  if (pass == "AggressiveInstCombinePass")
    return accessesBufferElements(function);
  if (pass == "VectorCombinePass")
    return sumsOddShuffle(function) || hasNarrowLaneIndex(function) ||
           computesOnSingleLane(function);
  if (pass == "MemCpyOptPass")
    return movesAfterFilling(function);
  if (pass == "JumpThreadingPass")
    return hasLoopWithTwoEntries(function);
  // The code generator has this one too, where its premises can be mended.
  return pass == "AMDGPUUniformIntrinsicCombinePass";
}

bool workaround::skipsInOptimizer(StringRef pass, const Loop &loop) {
  if (pass == "IndVarSimplifyPass")
    return hasCompoundSideExit(loop);
  return pass == "LoopIdiomRecognizePass" && mayPassForChecksum(loop);
}

void workaround::afterOptimizer(Module &module) {
  afterAnyOptimizer(module);
  for (Function &function : module)
    onInstructions(function, {keepMaskedThreadIdDivergent, raiseMagnitudeOfBase,
                              exchangeDoubleAsInteger, divideDoublesExactly});
}

void workaround::afterHostOptimizer(Module &module) {
  afterAnyOptimizer(module);
  for (Function &function : module)
    onInstructions(function, {expandWideDistance, keepSelectOfZeros,
                              compareEndsOfOddWidth});
}

static constexpr SelectionHooks selectionHooks{
    [](TargetLowering &lowering) {
      forbidConversionsInMemory(lowering);
      buildFourBf16FromScalar(lowering);
      forbidShortDivisionWithRemainder(lowering);
      combineDistances(lowering);
    },
    expandDistance,
    [](SelectionDAG &dag, SDNode *node) {
      return negatesPackedWords(node) || negatesMedianOfNan(dag, node);
    },
    [](SelectionDAG &dag, SDNode *node, SDValue result) {
      return any_of(
          std::array{isWrongPermutation, isWrongDotProduct, changesCarryOut,
                     countsZerosOfWord, selectsComparedNan, widensVectorSign,
                     clampsBetweenZeros, sumsUnknownLanes, keepsSignOfField},
          [&](auto *refuses) { return refuses(dag, node, result); });
    },
    hideRangeOfDividend,
    castsSingleLane,
    [](SelectionDAG &dag, SDNode *node) {
      for (auto *step : {fenceSharedLogic, fence24BitProduct, fenceZeroMinuend,
                         fenceNarrowedProduct, fenceMedianOfNan,
                         matchFormatOfSign, fenceNegativeZeroLane,
                         fenceNegationInIntegerPair, fenceHalvesInPairOfWords,
                         fenceLogicOnSignsOfVector, widenHighByteShift})
        step(dag, node);
    },
    keepShiftAndAddDivergent};

std::vector<Pass *> workaround::replaceInCodeGenerator(Pass *pass,
                                                       StringRef name,
                                                       bool hasBallots,
                                                       TargetMachine &machine) {
  if (name == "amdgpu-uniform-intrinsic-combine" && hasBallots) {
    delete pass;
    return {};
  }
  if (name == "slsr")
    return {onInstructions(hideSignExtendedIndices), pass,
            onInstructions(revealExtendedIndices)};
  if (name == "load-store-vectorizer")
    return {onInstructions(hideWrappingIndices), pass,
            onInstructions(revealExtendedIndices)};
  if (name == "codegenprepare")
    return {onInstructions(dropZeroOffsetInBuffer), pass};
  if (name == "amdgpu-codegenprepare")
    return {new IrStep(narrowDivisions), onInstructions(keepFractionOfInfinity),
            onInstructions(keepSelectBehindBitcast), pass};
  if (name == "amdgpu-late-codegenprepare")
    return {new IrStep(pauseForUnusualElements), pass,
            new IrStep(resumeOptimization)};
  if (name == "fix-irreducible")
    return {new IrStep(splitEdgesOfIrreducibleLoops, /*keepsCfg=*/false), pass};
  if (name == "structurizecfg")
    return {onInstructions(keepPhiValuesInTheirBlocks), pass,
            new IrStep(giveEachLoopItsHeader, /*keepsCfg=*/false)};
  if (name == "amdgpu-isel") {
    hookSelector(*pass, selectionHooks);
    return {new IrStep([&machine](Function &function) {
              hookLowering(machine, function, selectionHooks);
              avoidScalarCacheAfterAcquire(function);
              unscaleDynamicAllocas(function, machine);
              onInstructions(function,
                             {keepSelectOfZeros, padUnusualShuffle,
                              padUnusualExtension, copySignsOfDoublesSingly});
            }),
            pass};
  }
  if (name == "finalize-isel")
    return {new MachineStep({maskUniformCarries}), pass};
  if (name == "machine-cse")
    return {new MachineStep({labelMasksInLoops}), pass,
            new MachineStep({removeLabelsOfMasks})};
  if (name == "peephole-opt")
    return {new MachineStep({hideValuesComparedTwice}), pass,
            new MachineStep({revealCopies})};
  if (name == "si-fold-operands")
    return {
        new MachineStep(
            {foldOrWithOnes, hideLoopExitCopies, keepMaximumWithModifier}),
        pass,
        new MachineStep({revealCopies, moveStackAddressesOutOfFlagReaders})};
  if (name == "gcn-dpp-combine")
    return {new MachineStep({limitDppCombining}), pass,
            new MachineStep({revealCopies})};
  if (name == "si-peephole-sdwa")
    return {new MachineStep({keepSignExtensionsOfFloats}), pass,
            new MachineStep({revealCopies})};
  if (name == "si-load-store-opt")
    return {
        new MachineStep({keepBufferAccessesApart, keepAddressesOfLoadsToLds}),
        pass, new MachineStep({revealCopies})};
  if (name == "detect-dead-lanes")
    return {new MachineStep({holdRegistersForFarAccesses}), pass};
  if (name == "prologepilog")
    return {new MachineStep({releaseRegistersOfFarAccesses, stripSumsOfPlaces}),
            pass};
  if (name == "si-insert-waitcnts")
    return {new MachineStep({keepWaitsOfFences}), pass};
  if (name == "si-pre-emit-peephole")
    return {new MachineStep({keepLiveConditionFlag}), pass};
  return {pass};
}
