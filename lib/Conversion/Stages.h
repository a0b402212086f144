// The steps from structured dialects to LLVM that host and device code share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_STAGES_H
#define HSACO_LIB_CONVERSION_STAGES_H

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

#include <mutex>

namespace mlir {
class ConversionTarget;
class LLVMTypeConverter;
} // namespace mlir

namespace hsaco {

/// Patterns that are built when they are first needed, as most code needs few.
class LazyPatterns {
public:
  explicit LazyPatterns(std::function<void(mlir::RewritePatternSet &)> populate)
      : populate(std::move(populate)) {}

  const mlir::FrozenRewritePatternSet &get(mlir::MLIRContext *context) const;

private:
  std::function<void(mlir::RewritePatternSet &)> populate;
  mutable std::once_flag once;
  mutable mlir::FrozenRewritePatternSet patterns;
};

/// Lowers complex, affine, n-D vector and scf operations and views of memrefs
/// to what has a direct lowering to LLVM. Many threads may share one.
class StructuredLowering {
public:
  /// `populateExtra` adds the target's own rewrites.
  explicit StructuredLowering(
      bool avoidMiscompiles,
      std::function<void(mlir::RewritePatternSet &)> populateExtra = {});

  /// Comes first, as it makes math operations.
  mlir::LogicalResult lowerComplex(mlir::Operation *root) const;
  mlir::LogicalResult lowerStructure(mlir::Operation *root) const;

private:
  bool avoidMiscompiles;
  LazyPatterns complex, affine, rewrites, controlFlow;
};

/// For arith, cf, complex, func, index, math, memref, ub and vector.
void populateCoreToLLVMPatterns(const mlir::LLVMTypeConverter &converter,
                                mlir::RewritePatternSet &patterns);

/// Runs the last conversion, and reports each operation that it leaves behind.
/// `place` completes "cannot be lowered for ...".
mlir::LogicalResult convertToLLVM(mlir::Operation *root,
                                  const mlir::ConversionTarget &target,
                                  const mlir::FrozenRewritePatternSet &patterns,
                                  llvm::StringRef place, bool avoidMiscompiles);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_STAGES_H
