// A JIT for host code, with the libraries that MLIR programs call.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_HOSTJIT_H
#define HSACO_LIB_RUNNER_HOSTJIT_H

#include "hsaco/Runner/HostProgram.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace hsaco {

/// MLIR's own ExecutionEngine aborts when a constructor needs a missing symbol,
/// and only warns about a library that it cannot load.
class HostJit {
public:
  static llvm::Expected<std::unique_ptr<HostJit>>
  create(const HostOptions &options);
  ~HostJit();

  /// Whether the runtime, a library or the process has this symbol.
  bool provides(llvm::StringRef symbol);
  /// Compiles `module`, runs its constructors, and returns the entry point.
  llvm::Expected<void *> load(std::unique_ptr<llvm::Module> module,
                              std::unique_ptr<llvm::LLVMContext> context);
  /// Runs the module's destructors, then the libraries'.
  llvm::Error unload();

private:
  explicit HostJit(const HostOptions &options);
  llvm::Error addLibraries();

  const HostOptions &options;
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::orc::LLJIT> jit;
  std::vector<void (*)()> libraryDestructors;
  /// ORC reports the cause of a failure apart from the failure.
  std::string sessionErrors;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_HOSTJIT_H
