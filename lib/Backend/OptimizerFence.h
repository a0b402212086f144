// Hides a value from the optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_OPTIMIZERFENCE_H
#define HSACO_LIB_BACKEND_OPTIMIZERFENCE_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace hsaco {

inline constexpr llvm::StringLiteral optimizerFenceMark = "hsaco.fence";

/// The optimiser merges equal fences of a value, which would undo a fence that
/// is to keep two of its uses apart. A different `purpose` prevents that.
inline llvm::CallInst *createOptimizerFence(llvm::Value *value,
                                            llvm::Instruction *before,
                                            llvm::StringRef purpose) {
  llvm::IRBuilder<> builder(before);
  llvm::Type *type = value->getType();
  llvm::CallInst *fence = nullptr;
  if (type->isFPOrFPVectorTy()) {
    fence = builder.CreateArithmeticFence(value, type);
  } else {
    auto *signature = llvm::FunctionType::get(type, type, /*isVarArg=*/false);
    fence = builder.CreateCall(
        llvm::InlineAsm::get(signature, "", "=r,0", /*hasSideEffects=*/false),
        value);
    fence->setDoesNotAccessMemory();
    fence->setDoesNotThrow();
    fence->addFnAttr(llvm::Attribute::WillReturn);
  }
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
inline void removeOptimizerFences(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &each : make_early_inc_range(instructions(function)))
      if (auto *fence = llvm::dyn_cast<llvm::CallInst>(&each);
          fence && fence->hasFnAttr(optimizerFenceMark)) {
        fence->replaceAllUsesWith(fence->getOperand(0));
        fence->eraseFromParent();
      }
}

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_OPTIMIZERFENCE_H
