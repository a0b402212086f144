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

/// Adds the passes that `program` needs, which may be none, and warns of what
/// they would change.
void prepareOutlining(mlir::ModuleOp program, mlir::OpPassManager &pm);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_OUTLINE_H
