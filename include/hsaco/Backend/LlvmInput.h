// Reads users' LLVM IR and assembly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_LLVMINPUT_H
#define HSACO_BACKEND_LLVMINPUT_H

#include "hsaco/Backend/Diagnostic.h"
#include "hsaco/CodeObject/Source.h"
#include "hsaco/Target/Target.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace hsaco {

/// What a file says of its own target. Empty and zero mean that it does not
/// say.
struct StatedTarget {
  std::string chip;
  TargetOptions options;
};

/// None if the file cannot be read, or is for another machine; `errors` then
/// say why.
std::optional<StatedTarget>
readStatedTarget(llvm::MemoryBufferRef file, SourceKind kind,
                 std::vector<BackendDiagnostic> &errors);

/// For `BackendJob::makeModule`, once `readStatedTarget` has passed the file.
std::unique_ptr<llvm::Module> parseLlvmIr(llvm::MemoryBufferRef file,
                                          llvm::LLVMContext &context);

} // namespace hsaco

#endif // HSACO_BACKEND_LLVMINPUT_H
