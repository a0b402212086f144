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

class Emitter;

/// Makes each memref argument of `kernel` a pointer. All must be static.
void useBarePointers(mlir::Operation *kernel,
                     const mlir::LLVMTypeConverter &converter);

/// Keeps LLVM from unrolling the loops that it could unroll only because of our
/// lowering, and whose bodies are too heavy to gain by it.
void keepHeavyLoopsRolled(mlir::Operation *function);

/// For a whole program, in which every launch is in sight: tells each kernel
/// what its launches agree on, and passes it only what it reads.
void specializeKernels(mlir::ModuleOp program);

/// `specializeKernels` puts this on each `gpu.module` that `fitsNarrowIndex`.
constexpr llvm::StringLiteral narrowIndexMark = "hsaco.narrow_index";

/// Whether the layout of the elements depends on the width of an index.
bool holdsIndices(mlir::BaseMemRefType type);

/// Whether the module provably computes the same with 32-bit indices.
bool fitsNarrowIndex(mlir::Operation *module);

/// Lowers the casts from pointer to memref that the rewrites here leave, once
/// the width of an index is settled.
bool expandPointerCast(mlir::Operation *op, Emitter &b,
                       const mlir::LLVMTypeConverter &converter);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_SPECIALIZE_H
