// What the passes read from their options and their operation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_PASSSUPPORT_H
#define HSACO_LIB_TRANSFORMS_PASSSUPPORT_H

#include "hsaco/Target/Target.h"

#include "mlir/IR/Location.h"

namespace hsaco {

/// Reports each error in `error` on its own.
mlir::LogicalResult reportErrors(llvm::Error error, mlir::Location location);

/// The target of the options `chip` and `wave-size`.
mlir::FailureOr<Target> targetOf(llvm::StringRef chip, unsigned waveSize,
                                 mlir::Location location);

/// The bits of an index in a `gpu.module`, or in the host code of a program.
unsigned indexBitwidthOf(mlir::Operation *root, unsigned option);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_PASSSUPPORT_H
