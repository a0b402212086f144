// Puts the workarounds for LLVM's faults into its pipelines.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_WORKAROUNDS_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Function;
class Loop;
class Module;
class Pass;
class TargetMachine;
} // namespace llvm

namespace hsaco {
struct BackendOptions;
struct Chip;
class Session;

namespace workaround {

/// Mends a device library as it is opened.
void replaceHalfSine(llvm::Module &library);

/// Reports inline assembly that LLVM would assemble into something else.
void refuseSignedDotAlias(const llvm::Module &module, const Chip &chip,
                          Session &session);

/// The level for LLVM's code generator.
unsigned codeGenLevel(const BackendOptions &options);

void beforeOptimizer(llvm::Module &module);
void afterOptimizer(llvm::Module &module);
/// These two take their place for host code.
void beforeAnyOptimizer(llvm::Module &module);
void afterHostOptimizer(llvm::Module &module);

/// Whether the optimiser's pass of this name must not run.
bool skipsInOptimizer(llvm::StringRef pass, const llvm::Function &function);
bool skipsInOptimizer(llvm::StringRef pass, const llvm::Loop &loop);

/// All that the code generator's passes depend on in a module.
bool hasBallots(const llvm::Module &module);

/// What to run in place of one pass of the code generator, which is mostly that
/// pass among others. Takes over `pass`, whose argument is `name`. A machine
/// that has run the result keeps its workarounds.
std::vector<llvm::Pass *> replaceInCodeGenerator(llvm::Pass *pass,
                                                 llvm::StringRef name,
                                                 bool hasBallots,
                                                 llvm::TargetMachine &machine);

} // namespace workaround
} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_WORKAROUNDS_H
