// Decides from the options and #rocdl.target attributes what to compile for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_TARGETS_H
#define HSACO_LIB_CONVERSION_TARGETS_H

#include "hsaco/Conversion/Options.h"
#include "hsaco/Target/Target.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"

namespace mlir::gpu {
class GPUModuleOp;
} // namespace mlir::gpu

namespace hsaco {

/// A target, with the options that a `#rocdl.target` may have changed.
struct TargetChoice {
  Target target;
  CompileOptions options;

  /// As a `#rocdl.target`.
  mlir::Attribute toAttribute(mlir::MLIRContext *context,
                              bool withLinkFiles = false) const;
};

/// Checks the options, and gives a choice for each of their chips.
mlir::FailureOr<std::vector<TargetChoice>>
targetsOfOptions(const CompileOptions &options, mlir::Location location);

/// The choices for a module with these target attributes, which may be null.
/// `ofOptions` come first, if there are any.
mlir::FailureOr<std::vector<TargetChoice>>
targetsOfModule(mlir::ArrayAttr attributes,
                llvm::ArrayRef<TargetChoice> ofOptions,
                const CompileOptions &options, mlir::Location location);

/// Refuses a module that convert-gpu-module-to-rocdl lowered for another
/// target.
mlir::LogicalResult checkLoweredFor(mlir::gpu::GPUModuleOp module,
                                    const Target &target);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_TARGETS_H
