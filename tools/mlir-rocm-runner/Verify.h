// The runner's side of --verify: its options, and progress on a terminal.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_MLIR_ROCM_RUNNER_VERIFY_H
#define HSACO_TOOLS_MLIR_ROCM_RUNNER_VERIFY_H

#include "hsaco/Conversion/Options.h"
#include "hsaco/Runner/Verifier.h"

namespace hsaco {

/// The flags that describe one launch of one kernel.
constexpr llvm::StringLiteral kernelFlags[] = {
    "kernel", "grid", "block", "shared-memory", "arg", "print", "save"};

/// `words` is the command line, less the program's name.
llvm::Expected<VerifyOptions> verifyOptions(mlir::ModuleOp program,
                                            const CompileOptions &compile,
                                            const DeviceOptions &device,
                                            llvm::ArrayRef<char *> words);

} // namespace hsaco

#endif // HSACO_TOOLS_MLIR_ROCM_RUNNER_VERIFY_H
