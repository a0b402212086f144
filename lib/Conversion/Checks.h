// Finds what cannot be compiled or launched, and says why.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_CHECKS_H
#define HSACO_LIB_CONVERSION_CHECKS_H

#include "Kernels.h"

#include "hsaco/Conversion/Options.h"
#include "hsaco/Target/Target.h"

namespace hsaco {

struct CodeObject;

/// Reports the mistakes that show before lowering. Returns the operations at
/// fault, in order; some have no error of their own, as they follow from
/// others.
llvm::SmallVector<mlir::Operation *> checkModule(const DeviceModule &module,
                                                 const Target &target,
                                                 const CompileOptions &options);

/// Checks the sizes of each launch against the hardware and the kernel's own.
mlir::LogicalResult checkLaunchSizes(const SourceKernel &kernel);

/// Checks that `object` has the kernel, and that each launch fits the arguments
/// and the workgroup memory that it really got.
mlir::LogicalResult checkCompiledKernel(const SourceKernel &kernel,
                                        const CodeObject &object,
                                        const CompileOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_CHECKS_H
