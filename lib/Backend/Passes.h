// Runs LLVM's optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_PASSES_H
#define HSACO_LIB_BACKEND_PASSES_H

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace hsaco {
struct BackendOptions;

/// Removes the functions and globals that nothing exported can reach.
void removeUnreachable(llvm::Module &module);

/// Folds the control constants into library code and inlines within it.
void specializeLibraryCode(llvm::Module &module, llvm::TargetMachine &machine);

void optimize(llvm::Module &module, llvm::TargetMachine &machine,
              const BackendOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_PASSES_H
