// Lowers device and host code to the LLVM and ROCDL dialects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_LOWERING_H
#define HSACO_LIB_CONVERSION_LOWERING_H

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Conversion/Passes.h"
#include "hsaco/Target/Target.h"
#include "hsaco/Transforms/Passes.h"

namespace hsaco {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "ConversionPasses.h.inc"

/// Adds `HsacoDialect`, the translations to LLVM IR, and what loads the
/// dialects that other dialects' conversions to LLVM need.
void registerLoweringDialects(mlir::DialectRegistry &registry);

/// Reports the mistakes in a module and its launches, as `checkModule` does.
llvm::SmallVector<mlir::Operation *>
checkForLowering(const DeviceModule &module, const Target &target,
                 const CompileOptions &options);

/// Replaces each operation with values that the optimiser knows nothing of, so
/// that the rest of the module can still show its own errors. Fails if that
/// would leave no valid module.
mlir::LogicalResult leaveOut(llvm::ArrayRef<mlir::Operation *> refused,
                             mlir::gpu::GPUModuleOp module,
                             const CompileOptions &options);

/// `pm` runs on a `gpu.module` that has passed the checks.
void buildDeviceLowering(mlir::OpPassManager &pm, const Target &target,
                         const CompileOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_LOWERING_H
