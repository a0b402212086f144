// The parts of hsaco-lower-structure that other passes use.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_LOWERSTRUCTURE_H
#define HSACO_LIB_TRANSFORMS_LOWERSTRUCTURE_H

#include "mlir/IR/Operation.h"

namespace mlir {
struct ConversionConfig;
} // namespace mlir

namespace hsaco {

/// Turns arithmetic on complex numbers into `arith` and `math` operations.
mlir::LogicalResult lowerComplex(mlir::Operation *root, bool avoidMiscompiles);

/// For every dialect conversion.
mlir::ConversionConfig conversionConfig(bool avoidMiscompiles);

/// Whether an operand or result is a float of under 16 bits, or a vector of
/// them.
bool usesSmallFloats(mlir::Operation *op);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_LOWERSTRUCTURE_H
