// The workarounds for LLVM's faults, by the stage at which they act.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_UNITS_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_UNITS_H

// Each definition states its fault, and upstream's report where there is one.
// LLVM 22 needs them all. docs/miscompiles.md lists them, with their tests.

namespace llvm {
class Function;
class Instruction;
class Loop;
class MachineFunction;
class Module;
class SDNode;
class SDValue;
class SelectionDAG;
class TargetLowering;
class TargetMachine;
} // namespace llvm

namespace hsaco::workaround {

// On IR.
void fenceNarrowingOfBf16(llvm::Module &module);
void fenceIntegersBeyondHalf(llvm::Module &module);
void fenceUnsignedThatWereFloats(llvm::Module &module);
void fenceComparisonsOfChosen(llvm::Module &module);
void fenceComparisonsOfConverted(llvm::Module &module);
void keepCrossLaneInItsTurn(llvm::Module &module);
void avoidHalfRegisters(llvm::Function &function);
void narrowDivisions(llvm::Function &function);
void pauseForUnusualElements(llvm::Function &function);
void resumeOptimization(llvm::Function &function);
void splitEdgesOfIrreducibleLoops(llvm::Function &function);
void avoidScalarCacheAfterAcquire(llvm::Function &function);
void giveEachLoopItsHeader(llvm::Function &function);
void unscaleDynamicAllocas(llvm::Function &function,
                           const llvm::TargetMachine &machine);

// On what a pass of the optimiser is about to run on. True stops it.
bool accessesBufferElements(const llvm::Function &function);
bool hasMisjudgedCounter(const llvm::Function &function);
bool hasLoopWithTwoEntries(const llvm::Function &function);
bool hasNarrowLaneIndex(const llvm::Function &function);
bool movesAfterFilling(const llvm::Function &function);
bool sumsOddShuffle(const llvm::Function &function);
bool computesOnSingleLane(const llvm::Function &function);
bool mayAddZero(const llvm::Function &function);
bool hasCompoundSideExit(const llvm::Loop &loop);
bool mayPassForChecksum(const llvm::Loop &loop);

// On one instruction, which they may erase.
void raiseMagnitudeOfBase(llvm::Instruction &instruction);
void keepInsertIntoLoaded(llvm::Instruction &instruction);
void compareEndsOfOddWidth(llvm::Instruction &instruction);
void splitArrayInBuffer(llvm::Instruction &instruction);
void fenceOperandsOfMisfolded(llvm::Instruction &instruction);
void divideDoublesExactly(llvm::Instruction &instruction);
void fenceBitsOfOddWidth(llvm::Instruction &instruction);
void limitHugeInteger(llvm::Instruction &instruction);
void dropFlagsBesideSplat(llvm::Instruction &instruction);
void fenceOperandOfVectorIntrinsic(llvm::Instruction &instruction);
void fenceFusedSquare(llvm::Instruction &instruction);
void keepZeroAddedToSquare(llvm::Instruction &instruction);
void dropZeroOffsetInBuffer(llvm::Instruction &instruction);
void exchangeDoubleAsInteger(llvm::Instruction &instruction);
void roundToBf16Once(llvm::Instruction &instruction);
void keepMaskedLoadInPlace(llvm::Instruction &instruction);
void splitProductOfOddLength(llvm::Instruction &instruction);
void expandWideDistance(llvm::Instruction &instruction);
void loadWholeBytes(llvm::Instruction &instruction);
void clampExponent(llvm::Instruction &instruction);
void hideSummedConstant(llvm::Instruction &instruction);
void strengthenExchange(llvm::Instruction &instruction);
void hideWrappingIndices(llvm::Instruction &instruction);
void hideSignExtendedIndices(llvm::Instruction &instruction);
void revealExtendedIndices(llvm::Instruction &instruction);
void keepPhiValuesInTheirBlocks(llvm::Instruction &instruction);
void padUnusualExtension(llvm::Instruction &instruction);
void padUnusualShuffle(llvm::Instruction &instruction);
void copySignsOfDoublesSingly(llvm::Instruction &instruction);
void keepSelectOfZeros(llvm::Instruction &instruction);
void keepFractionOfInfinity(llvm::Instruction &instruction);
void keepSelectBehindBitcast(llvm::Instruction &instruction);
void keepMaskedThreadIdDivergent(llvm::Instruction &instruction);

// On the target's table of legal operations.
void forbidShortDivisionWithRemainder(llvm::TargetLowering &lowering);
void forbidConversionsInMemory(llvm::TargetLowering &lowering);
void buildFourBf16FromScalar(llvm::TargetLowering &lowering);
void combineDistances(llvm::TargetLowering &lowering);

// In place of the target's combine, if they return a value.
llvm::SDValue expandDistance(llvm::SelectionDAG &dag, llvm::SDNode *node);

// On a node that the target is about to combine. True stops it.
bool negatesPackedWords(const llvm::SDNode *node);
bool negatesMedianOfNan(llvm::SelectionDAG &dag, const llvm::SDNode *node);

// On what the target's DAG combine made of `node`. True discards it.
bool isWrongPermutation(llvm::SelectionDAG &dag, llvm::SDNode *node,
                        llvm::SDValue result);
bool isWrongDotProduct(llvm::SelectionDAG &dag, llvm::SDNode *node,
                       llvm::SDValue result);
bool sumsUnknownLanes(llvm::SelectionDAG &dag, llvm::SDNode *node,
                      llvm::SDValue result);
bool keepsSignOfField(llvm::SelectionDAG &dag, llvm::SDNode *node,
                      llvm::SDValue result);
bool changesCarryOut(llvm::SelectionDAG &dag, llvm::SDNode *node,
                     llvm::SDValue result);
bool countsZerosOfWord(llvm::SelectionDAG &dag, llvm::SDNode *node,
                       llvm::SDValue result);
bool selectsComparedNan(llvm::SelectionDAG &dag, llvm::SDNode *node,
                        llvm::SDValue result);
bool widensVectorSign(llvm::SelectionDAG &dag, llvm::SDNode *node,
                      llvm::SDValue result);
bool clampsBetweenZeros(llvm::SelectionDAG &dag, llvm::SDNode *node,
                        llvm::SDValue result);

// On a node that the target is about to lower. Returns the one to lower.
llvm::SDValue hideRangeOfDividend(llvm::SelectionDAG &dag, llvm::SDValue value);

// On a cast that the DAG combiner would move into a splat. True stops it.
bool castsSingleLane(const llvm::SDNode *cast);

// On each node of the final DAG, just before instructions are selected.
void fenceSharedLogic(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fence24BitProduct(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceZeroMinuend(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceNarrowedProduct(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceMedianOfNan(llvm::SelectionDAG &dag, llvm::SDNode *node);
void matchFormatOfSign(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceHalvesInPairOfWords(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceNegationInIntegerPair(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceLogicOnSignsOfVector(llvm::SelectionDAG &dag, llvm::SDNode *node);
void fenceNegativeZeroLane(llvm::SelectionDAG &dag, llvm::SDNode *node);
void widenHighByteShift(llvm::SelectionDAG &dag, llvm::SDNode *node);

// On each node, just after instructions are selected.
void keepShiftAndAddDivergent(llvm::SelectionDAG &dag, llvm::SDNode *node);

// On machine code.
void maskUniformCarries(llvm::MachineFunction &function);
void labelMasksInLoops(llvm::MachineFunction &function);
void removeLabelsOfMasks(llvm::MachineFunction &function);
void keepSignExtensionsOfFloats(llvm::MachineFunction &function);
void foldOrWithOnes(llvm::MachineFunction &function);
void hideLoopExitCopies(llvm::MachineFunction &function);
void keepMaximumWithModifier(llvm::MachineFunction &function);
void limitDppCombining(llvm::MachineFunction &function);
void keepBufferAccessesApart(llvm::MachineFunction &function);
void keepAddressesOfLoadsToLds(llvm::MachineFunction &function);
void revealCopies(llvm::MachineFunction &function);
void moveStackAddressesOutOfFlagReaders(llvm::MachineFunction &function);
void holdRegistersForFarAccesses(llvm::MachineFunction &function);
void releaseRegistersOfFarAccesses(llvm::MachineFunction &function);
void stripSumsOfPlaces(llvm::MachineFunction &function);
void keepWaitsOfFences(llvm::MachineFunction &function);
void hideValuesComparedTwice(llvm::MachineFunction &function);
void keepLiveConditionFlag(llvm::MachineFunction &function);

} // namespace hsaco::workaround

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_UNITS_H
