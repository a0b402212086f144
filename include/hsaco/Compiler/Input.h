// Prepares users' files for the compiler.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_COMPILER_INPUT_H
#define HSACO_COMPILER_INPUT_H

#include "hsaco/Backend/Backend.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hsaco {

/// Makes bytecode, bitcode, or text in UTF-8 or with a byte-order mark, fit for
/// its parser.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
decodeInput(std::unique_ptr<llvm::MemoryBuffer> file);

/// MLIR's verifier, less the crashes that MLIR 22's has on some operations.
mlir::LogicalResult verifyInput(mlir::Operation *root);
/// Whether text or bytecode may hold one of those.
bool mayCrashVerifier(llvm::StringRef input);

/// Reads "hsaco", "llvm", "bitcode" or "asm".
llvm::Expected<OutputKind> parseOutputKind(llvm::StringRef text);

/// Erases the other `gpu.module`s, which then cost no time and whose mistakes
/// do not matter.
llvm::Error keepOnlyModule(llvm::StringRef name, mlir::ModuleOp program);

} // namespace hsaco

#endif // HSACO_COMPILER_INPUT_H
