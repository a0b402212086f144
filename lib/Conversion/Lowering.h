// Lowers device and host code to the LLVM and ROCDL dialects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_LOWERING_H
#define HSACO_LIB_CONVERSION_LOWERING_H

#include "hsaco/Conversion/Options.h"
#include "hsaco/Target/Target.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace hsaco {

/// Holds the patterns for one target, which all modules and threads share.
class DeviceLowering {
public:
  DeviceLowering(mlir::MLIRContext *context, const Target &target,
                 unsigned indexBitwidth, const CompileOptions &options);
  ~DeviceLowering();

  /// A lowered copy of the `gpu.module` as the only operation of a module, or
  /// null after an error. The `refused` operations are left out, so that the
  /// rest can still show its own errors.
  mlir::OwningOpRef<mlir::ModuleOp>
  lower(mlir::Operation *gpuModule,
        llvm::ArrayRef<mlir::Operation *> refused) const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

/// Lowers everything outside `gpu.module`s in place.
mlir::LogicalResult lowerHost(mlir::ModuleOp program,
                              const CompileOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_LOWERING_H
