// Lowers the copies and fills that stock MLIR cannot.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_STRIDEDTRANSFERS_H
#define HSACO_LIB_CONVERSION_STRIDEDTRANSFERS_H

#include "mlir/IR/PatternMatch.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace hsaco {

/// `gpu.memcpy` and `gpu.memset` of any strided layout and element type. They
/// leave to the stock patterns what those can do.
void populateStridedTransferPatterns(const mlir::LLVMTypeConverter &converter,
                                     mlir::RewritePatternSet &patterns);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_STRIDEDTRANSFERS_H
