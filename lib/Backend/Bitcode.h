// Moves code between LLVM contexts.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_BITCODE_H
#define HSACO_LIB_BACKEND_BITCODE_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace hsaco {

std::string writeBitcode(const llvm::Module &module);

/// Reads no function body until it is needed. `bitcode` must outlive the
/// module.
llvm::Expected<std::unique_ptr<llvm::Module>>
openBitcode(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context);

/// Defines what `module` declares and `library` has. A failure is reported to
/// their context.
void linkNeeded(llvm::Module &module, std::unique_ptr<llvm::Module> library);

/// Drops what a library says of the compiler and the settings that built it,
/// which would conflict with the module's own.
void forgetOrigin(llvm::Module &library);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_BITCODE_H
