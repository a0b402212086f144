// The workarounds for LLVM's faults that host code needs too.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_HOSTWORKAROUNDS_H
#define HSACO_BACKEND_HOSTWORKAROUNDS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace hsaco {

/// Runs `optimize` on `module`, and leaves it ready for the host's code
/// generator, with the workarounds for both.
llvm::Error optimizeHostCode(llvm::Module &module,
                             llvm::function_ref<llvm::Error()> optimize);

} // namespace hsaco

#endif // HSACO_BACKEND_HOSTWORKAROUNDS_H
