// Turns LLVM's diagnostics, fatal errors and crashes into values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_RECOVERY_H
#define HSACO_LIB_BACKEND_RECOVERY_H

#include "hsaco/Backend/Diagnostic.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <vector>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace hsaco {

/// Runs `work`, and fails if LLVM gave up or crashed in it. Destructors do not
/// run then, so its locals leak.
llvm::Error runRecoverably(llvm::function_ref<void()> work);

/// An error at an instruction's line, or about a global as a whole.
BackendDiagnostic errorAt(const llvm::Value &place, const llvm::Twine &message);

/// An LLVM context that collects its diagnostics instead of exiting.
class Session {
public:
  Session();
  ~Session();

  llvm::LLVMContext &context() { return *ownedContext; }
  void report(BackendDiagnostic diagnostic);
  void report(llvm::Error error);
  bool hasErrors() const;
  /// Runs `work`, reports a crash in it, and says whether all is still well.
  bool attempt(llvm::function_ref<void()> work);
  /// Lets errors in the inline assembly of `module` name their source line.
  void trackInlineAssembly(llvm::Module &module);

  std::vector<BackendDiagnostic> diagnostics;

private:
  void handle(const llvm::DiagnosticInfo &info);

  std::unique_ptr<llvm::LLVMContext> ownedContext;
  /// By `!srcloc` cookie, less one.
  std::vector<BackendDiagnostic> inlineAssemblySites;
  bool crashed = false;
};

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_RECOVERY_H
