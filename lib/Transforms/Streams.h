// Lowers the host's copies and fills that stock MLIR cannot.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_STREAMS_H
#define HSACO_LIB_TRANSFORMS_STREAMS_H

#include "hsaco/Transforms/Patterns.h"

namespace hsaco {

/// `gpu.memcpy` and `gpu.memset`.
void populateTransferExpansions(mlir::RewritePatternSet &patterns,
                                ExpansionState &state);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_STREAMS_H
