// The passes that stay within MLIR's own dialects. Passes.td describes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TRANSFORMS_PASSES_H
#define HSACO_TRANSFORMS_PASSES_H

#include "hsaco/Transforms/Dialect.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::gpu {
class GPUModuleOp;
} // namespace mlir::gpu

namespace hsaco {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hsaco/Transforms/Passes.h.inc"

} // namespace hsaco

#endif // HSACO_TRANSFORMS_PASSES_H
