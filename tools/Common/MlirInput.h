// Reads a user's MLIR file, and shows diagnostics against it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_MLIRINPUT_H
#define HSACO_TOOLS_COMMON_MLIRINPUT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace hsaco {

/// Makes bytecode, or text in UTF-8 or with a byte-order mark, fit for MLIR's
/// parser.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
decodeMlir(std::unique_ptr<llvm::MemoryBuffer> file);

/// MLIR's verifier, less the crashes that MLIR 22's has on some operations.
mlir::LogicalResult verifyInput(mlir::Operation *root);
/// Whether text or bytecode may hold one of those.
bool mayCrashVerifier(llvm::StringRef input);

/// Holds each compile in `context` to the time limit.
void watchCompiles(mlir::MLIRContext &context);

class MlirInput {
public:
  /// Zero threads means one for each core.
  explicit MlirInput(unsigned threads = 0);
  ~MlirInput();

  /// The module lives as long as this object.
  llvm::Expected<mlir::ModuleOp>
  parse(std::unique_ptr<llvm::MemoryBuffer> file);

private:
  std::unique_ptr<llvm::ThreadPoolInterface> pool;
  mlir::MLIRContext context;
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler diagnostics;
  mlir::OwningOpRef<mlir::ModuleOp> program;
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_MLIRINPUT_H
