// Changes to the arguments of kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_SPECIALIZE_H
#define HSACO_LIB_CONVERSION_SPECIALIZE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace hsaco {

/// Makes each memref argument of `kernel` a pointer. All must be static.
void useBarePointers(mlir::Operation *kernel,
                     const mlir::LLVMTypeConverter &converter);

/// For a whole program, in which every launch is in sight: tells each kernel
/// what its launches agree on, and passes it only what it reads.
void specializeKernels(mlir::ModuleOp program, unsigned indexBitwidth);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_SPECIALIZE_H
