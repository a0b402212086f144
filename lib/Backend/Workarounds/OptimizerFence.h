// Hides a float from the optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_OPTIMIZERFENCE_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_OPTIMIZERFENCE_H

#include "llvm/IR/IRBuilder.h"

namespace hsaco {

inline constexpr llvm::StringLiteral optimizerFenceMark = "hsaco.fence";

inline void fenceFromOptimizer(llvm::Use &operand) {
  llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(operand.getUser()));
  llvm::CallInst *fence =
      builder.CreateArithmeticFence(operand, operand->getType());
  fence->addFnAttr(
      llvm::Attribute::get(builder.getContext(), optimizerFenceMark));
  operand = fence;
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
