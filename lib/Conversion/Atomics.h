// The scope and order of memref's atomics.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_ATOMICS_H
#define HSACO_LIB_CONVERSION_ATOMICS_H

#include "mlir/IR/Operation.h"

namespace hsaco {

enum class AtomicScope { System, Device, Relaxed };

/// Reads the option `atomics`.
std::optional<AtomicScope> parseAtomicScope(llvm::StringRef text);

/// Runs `convert`, and gives this scope to the LLVM atomics that it adds under
/// `root`. Those that were written in the LLVM dialect keep their own.
mlir::LogicalResult
withAtomicScope(mlir::Operation *root, AtomicScope scope,
                llvm::function_ref<mlir::LogicalResult()> convert);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_ATOMICS_H
