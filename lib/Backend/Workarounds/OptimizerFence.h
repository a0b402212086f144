// Hides a float from the optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_OPTIMIZERFENCE_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_OPTIMIZERFENCE_H

#include "llvm/IR/IRBuilder.h"

namespace hsaco {

inline constexpr llvm::StringLiteral optimizerFenceMark = "hsaco.fence";

/// The optimiser merges equal fences of a value, which would undo a fence that
/// is to keep two of its uses apart. A different `purpose` prevents that.
inline llvm::CallInst *createOptimizerFence(llvm::Value *value,
                                            llvm::Instruction *before,
                                            llvm::StringRef purpose) {
  llvm::CallInst *fence =
      llvm::IRBuilder<>(before).CreateArithmeticFence(value, value->getType());
  fence->addFnAttr(
      llvm::Attribute::get(value->getContext(), optimizerFenceMark, purpose));
  return fence;
}

inline void fenceFromOptimizer(llvm::Use &operand) {
  auto *user = llvm::cast<llvm::Instruction>(operand.getUser());
  operand = createOptimizerFence(operand, user, user->getOpcodeName());
}

inline void fenceResultFromOptimizer(llvm::Instruction &instruction) {
  llvm::CallInst *fence =
      createOptimizerFence(&instruction, instruction.getNextNode(), "result");
  instruction.replaceUsesWithIf(
      fence, [&](llvm::Use &use) { return use.getUser() != fence; });
}

/// The code generator needs no such fence, and cannot select a uniform one.
inline void removeOptimizerFence(llvm::Instruction &instruction) {
  auto *fence = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!fence || !fence->hasFnAttr(optimizerFenceMark))
    return;
  fence->replaceAllUsesWith(fence->getOperand(0));
  fence->eraseFromParent();
}

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_OPTIMIZERFENCE_H
