// Reads a user's source file, and shows diagnostics against it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_MLIRINPUT_H
#define HSACO_TOOLS_COMMON_MLIRINPUT_H

#include "hsaco/Compiler/Compiler.h"
#include "hsaco/Compiler/Input.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace hsaco {

/// Holds each compile in `context` to the time limit.
void watchCompiles(mlir::MLIRContext &context);

class MlirInput {
public:
  /// Zero threads means one for each core.
  explicit MlirInput(unsigned threads = 0);
  ~MlirInput();

  /// Takes the file, and says what it is if not MLIR.
  llvm::Expected<std::optional<SourceKind>>
  open(std::unique_ptr<llvm::MemoryBuffer> file);
  /// For MLIR. The module lives as long as this object.
  llvm::Expected<mlir::ModuleOp> parse();
  /// For the other kinds.
  llvm::Expected<CompiledModule>
  compile(SourceKind kind, const CompileOptions &options, OutputKind output);
  llvm::MemoryBufferRef file() const { return *sources.getMemoryBuffer(1); }

private:
  std::unique_ptr<llvm::ThreadPoolInterface> pool;
  mlir::MLIRContext context;
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler diagnostics;
  mlir::OwningOpRef<mlir::ModuleOp> program;
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_MLIRINPUT_H
