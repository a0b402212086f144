// Workarounds for faults of upstream MLIR. docs/miscompiles.md lists them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_WORKAROUNDS_WORKAROUNDS_H
#define HSACO_LIB_TRANSFORMS_WORKAROUNDS_WORKAROUNDS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class RewritePatternSet;
namespace bufferization {
struct OneShotBufferizationOptions;
} // namespace bufferization
} // namespace mlir

namespace hsaco {

// For the front end.

/// Rewrites the operations on tensors whose effects bufferization misses.
void populateTensorWorkarounds(mlir::RewritePatternSet &patterns);
/// Gives a copy to each use of a tensor that it would still get wrong.
mlir::LogicalResult copyMisjudgedTensors(
    mlir::ModuleOp program,
    const mlir::bufferization::OneShotBufferizationOptions &options);
void populateLinalgWorkarounds(mlir::RewritePatternSet &patterns);

// For one walk ahead of all other lowering.

/// Replaces `vector.mask`, `vector.multi_reduction` over no dimension, and sums
/// with no accumulator.
void populateVectorMaskWorkarounds(mlir::RewritePatternSet &patterns);
/// Replaces the shuffles and transposes that upstream cannot lower.
void populateShapeWorkarounds(mlir::RewritePatternSet &patterns);
/// Computes the strides of the views for which upstream cannot.
void populateViewWorkarounds(mlir::RewritePatternSet &patterns);
void populateArithmeticWorkarounds(mlir::RewritePatternSet &patterns);
void populateComplexWorkarounds(mlir::RewritePatternSet &patterns);
void populateMatrixWorkarounds(mlir::RewritePatternSet &patterns);
/// Widens the counter of an `scf.for` whose last step could wrap around, and
/// replaces the parallel loops and switches that upstream cannot lower.
void populateControlFlowWorkarounds(mlir::RewritePatternSet &patterns);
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

// For device code in the LLVM dialect.

void castSparseFactors(mlir::Operation *module);

// For host code.

void populateHostWorkarounds(mlir::RewritePatternSet &patterns);
/// Keeps the program's symbols from being taken for the C library's.
void separateFromCLibrary(mlir::ModuleOp program);
void extendPrintedHalves(mlir::ModuleOp program);
/// Frees the stack that a lowered `gpu.launch_func` takes, after each launch.
void releaseLaunchStack(mlir::ModuleOp program);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_WORKAROUNDS_WORKAROUNDS_H
