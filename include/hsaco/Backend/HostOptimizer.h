// Runs LLVM's optimiser on host code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_HOSTOPTIMIZER_H
#define HSACO_BACKEND_HOSTOPTIMIZER_H

#include <optional>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace hsaco {

/// Leaves `module` ready for the host's code generator. `level` is 0 to 3;
/// without one, only the workarounds for LLVM's faults run.
void optimizeHostCode(llvm::Module &module, llvm::TargetMachine &machine,
                      std::optional<unsigned> level, bool avoidMiscompiles);

} // namespace hsaco

#endif // HSACO_BACKEND_HOSTOPTIMIZER_H
