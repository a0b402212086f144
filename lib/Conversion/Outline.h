// Moves the bodies of gpu.launch operations into modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_OUTLINE_H
#define HSACO_LIB_CONVERSION_OUTLINE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace hsaco {

/// `outlineKernels`, with `run` to run upstream's passes if they are needed.
mlir::LogicalResult
outlineWith(mlir::ModuleOp program,
            llvm::function_ref<mlir::LogicalResult(mlir::OpPassManager &)> run);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_OUTLINE_H
