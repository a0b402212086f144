// Compiles the host side of a lowered program for this machine, and runs it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNNER_HOSTPROGRAM_H
#define HSACO_RUNNER_HOSTPROGRAM_H

#include "mlir/IR/BuiltinOps.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace hsaco {

struct HostOptions {
  std::string entryPoint = "main";
  /// "void", "i32", "i64" or "f32". Empty means whichever the entry point has.
  std::string entryPointResult;
  /// Loaded ahead of MLIR's print helpers.
  std::vector<std::string> sharedLibraries;
  /// 0 to 3. Without it, the code is compiled for the quickest start.
  std::optional<unsigned> optLevel;
  /// Called just before any of the program's code runs. May be empty.
  std::function<void()> onCompiled;
  /// Works around the known faults of LLVM.
  bool avoidMiscompiles = true;
  /// Functions for the program to call, ahead of the runtime's of the same
  /// name.
  std::vector<std::pair<llvm::StringRef, void *>> symbols;
};

/// Checks that the entry point exists and can be called, before or after
/// lowering. Errors are MLIR diagnostics.
mlir::LogicalResult checkEntryPoint(mlir::ModuleOp program,
                                    const HostOptions &options);

/// Runs `program`, the output of the whole-program pipeline, and prints the
/// entry point's result if it has one. Errors are MLIR diagnostics.
mlir::LogicalResult runHostProgram(mlir::ModuleOp program,
                                   const HostOptions &options);

} // namespace hsaco

#endif // HSACO_RUNNER_HOSTPROGRAM_H
