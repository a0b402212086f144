// The patterns of hsaco-expand-ops, for passes of one's own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TRANSFORMS_PATTERNS_H
#define HSACO_TRANSFORMS_PATTERNS_H

#include "hsaco/Target/Target.h"

#include "mlir/IR/SymbolTable.h"

namespace mlir {
class FrozenRewritePatternSet;
class RewritePatternSet;
} // namespace mlir

namespace hsaco {

/// What the patterns share while they expand one module.
struct ExpansionState {
  mlir::SymbolTableCollection symbolTables;
  unsigned symbolCount = 0;
  /// Set once an error has been reported.
  bool failed = false;
};

enum class Side { Host, Device };

/// Math that LLVM has no right instruction for, as calls of ocml or libm.
void populateMathExpansions(mlir::RewritePatternSet &patterns,
                            ExpansionState &state, Side side);
/// Arithmetic on types for which MLIR or LLVM has no lowering.
void populateArithmeticExpansions(mlir::RewritePatternSet &patterns,
                                  unsigned indexBitwidth);
/// Strided copies, allocas and the rarer atomics.
void populateMemoryExpansions(mlir::RewritePatternSet &patterns,
                              ExpansionState &state);
/// Vector operations that upstream lowers only in simpler forms.
void populateVectorExpansions(mlir::RewritePatternSet &patterns,
                              ExpansionState &state);
/// `cf.assert` in host code.
void populateHostAssertExpansion(mlir::RewritePatternSet &patterns,
                                 ExpansionState &state);

// For device code only. `target` must outlive the patterns.

/// Ids and dimensions.
void populateIdExpansions(mlir::RewritePatternSet &patterns,
                          ExpansionState &state, const Target &target);
/// Shuffles and reductions.
void populateCrossLaneExpansions(mlir::RewritePatternSet &patterns,
                                 ExpansionState &state, const Target &target,
                                 unsigned indexBitwidth);
/// `gpu.printf` and `cf.assert`.
void populatePrintingExpansions(mlir::RewritePatternSet &patterns,
                                ExpansionState &state, const Target &target);

/// The driver for these patterns: it visits each operation once, inner ones
/// first, and not what the patterns build. Unlike `walkAndApplyPatterns` it
/// visits unreachable blocks, and leaves out each `gpu.module` under `root`.
void applyOnce(mlir::Operation *root,
               const mlir::FrozenRewritePatternSet &patterns);

} // namespace hsaco

#endif // HSACO_TRANSFORMS_PATTERNS_H
