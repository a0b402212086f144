// Whether a module computes the same with 32-bit indices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_ANALYSIS_INDEXRANGE_H
#define HSACO_ANALYSIS_INDEXRANGE_H

#include "mlir/IR/BuiltinTypes.h"

namespace hsaco {

/// Whether the layout of the elements depends on the width of an index.
bool holdsIndices(mlir::BaseMemRefType type);

/// Whether the `gpu.module` provably computes the same with 32-bit indices.
bool fitsNarrowIndex(mlir::Operation *module);

} // namespace hsaco

#endif // HSACO_ANALYSIS_INDEXRANGE_H
