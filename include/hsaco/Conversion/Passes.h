// The gpu-to-hsaco pass, the whole-program pipeline, and the two lowerings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CONVERSION_PASSES_H
#define HSACO_CONVERSION_PASSES_H

#include "hsaco/Conversion/Options.h"

#include "mlir/Pass/Pass.h"

namespace hsaco {

/// Turns each `gpu.module` of a `builtin.module` into a `gpu.binary`.
std::unique_ptr<mlir::Pass> createGpuToHsacoPass(const CompileOptions &options);

/// Lowers a whole program, host and device, to what `mlir-translate` and
/// `mlir::ExecutionEngine` take. `pm` runs on `builtin.module`.
void buildGpuLowerToHsacoPipeline(mlir::OpPassManager &pm,
                                  const CompileOptions &options);

/// The start of that pipeline: tensors, linalg, mapped loops and async become
/// launches on buffers that the device can reach.
void buildFrontEndLowering(mlir::OpPassManager &pm,
                           const CompileOptions &options);

/// The device lowering alone: each `gpu.module` of a `builtin.module` goes to
/// the LLVM and ROCDL dialects, for one chip.
std::unique_ptr<mlir::Pass>
createConvertGpuModuleToROCDLPass(const CompileOptions &options);

/// The host lowering alone. `pm` runs on a `builtin.module` whose kernels are
/// compiled.
void buildHostLowering(mlir::OpPassManager &pm, const CompileOptions &options);

/// Makes all passes and the pipeline known to `mlir-opt`'s command line and
/// pipeline parser.
void registerHsacoPasses();

/// Adds the dialects that programs may use, and all that compiling them and
/// translating the result to LLVM IR needs.
void registerHsacoDialects(mlir::DialectRegistry &registry);

} // namespace hsaco

#endif // HSACO_CONVERSION_PASSES_H
