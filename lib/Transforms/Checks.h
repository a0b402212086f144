// Finds what cannot be compiled or launched, and says why.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_CHECKS_H
#define HSACO_LIB_TRANSFORMS_CHECKS_H

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Target/Target.h"

namespace hsaco {

/// What decides, besides the target, whether a module is right.
struct CheckOptions {
  unsigned indexBitwidth;
  bool barePointers;
  /// Whether linked bitcode may define a kernel.
  bool hasLibraries;
};

/// Reports the mistakes that show before lowering. Returns the operations at
/// fault, in order; some have no error of their own, as they follow from
/// others.
llvm::SmallVector<mlir::Operation *> checkModule(const DeviceModule &module,
                                                 const Target &target,
                                                 const CheckOptions &options);

/// Checks the sizes of each launch against the hardware and its kernel's own.
mlir::LogicalResult checkLaunchSizes(const DeviceModule &module);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_CHECKS_H
