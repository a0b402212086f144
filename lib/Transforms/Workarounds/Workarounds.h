// Workarounds for faults of upstream MLIR. docs/miscompiles.md lists them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_WORKAROUNDS_WORKAROUNDS_H
#define HSACO_LIB_TRANSFORMS_WORKAROUNDS_WORKAROUNDS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class RewritePatternSet;
} // namespace mlir

namespace hsaco {

// For one walk ahead of all other lowering.

/// Replaces `vector.mask`, `vector.multi_reduction` over no dimension, and sums
/// with no accumulator.
void populateVectorMaskWorkarounds(mlir::RewritePatternSet &patterns);
/// Replaces the subviews, shuffles and transposes that upstream cannot lower.
void populateShapeWorkarounds(mlir::RewritePatternSet &patterns);
/// Widens the counter of an `scf.for` whose last step could wrap around.
void populateLoopCounterWorkaround(mlir::RewritePatternSet &patterns);
/// Splits the values that `amdgpu` operations move between lanes into words.
void populateLaneMoveWorkarounds(mlir::RewritePatternSet &patterns,
                                 unsigned indexBitwidth);

// To run with upstream's patterns, over which they take precedence.

/// Lowers vector accesses that are permuted, broadcast or strided, or whose
/// elements do not fill their bytes.
void populateVectorAccessWorkarounds(mlir::RewritePatternSet &patterns);
/// The folders that may run when all others are off.
void populateTrustedFolds(mlir::RewritePatternSet &patterns);
/// Lowers `scf.index_switch` without narrowing the index.
void populateIndexSwitchWorkaround(mlir::RewritePatternSet &patterns);

// For host code.

/// Keeps the program's symbols from being taken for the C library's.
void separateFromCLibrary(mlir::ModuleOp program);
/// Frees the stack that a lowered `gpu.launch_func` takes, after each launch.
void releaseLaunchStack(mlir::ModuleOp program);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_WORKAROUNDS_WORKAROUNDS_H
