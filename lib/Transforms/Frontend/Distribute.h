// Turns a nest of loops with a GPU mapping into a launch.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_FRONTEND_DISTRIBUTE_H
#define HSACO_LIB_TRANSFORMS_FRONTEND_DISTRIBUTE_H

#include "Transforms/Emitter.h"

namespace hsaco {

/// Whether `op` is an `scf.forall` or `scf.parallel` without results that maps
/// a dimension to the GPU.
bool isMappedLoop(mlir::Operation *op);
/// The innermost such loop around `op`, or null.
mlir::Operation *findMappedAncestor(mlir::Operation *op);

/// Replaces `root`, an outermost mapped loop in host code, with a `gpu.launch`.
void distribute(mlir::Operation *root);

/// The position of number `linear` in a row-major space of these sizes.
llvm::SmallVector<mlir::Value> delinearize(Emitter &b, mlir::Value linear,
                                           mlir::ValueRange sizes);
/// A constant where all factors are.
mlir::Value product(Emitter &b, mlir::ValueRange factors);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_FRONTEND_DISTRIBUTE_H
