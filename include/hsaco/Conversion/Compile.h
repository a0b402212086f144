// Compiles GPU modules to bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CONVERSION_COMPILE_H
#define HSACO_CONVERSION_COMPILE_H

#include "hsaco/Backend/Backend.h"
#include "hsaco/Conversion/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class TimingScope;
} // namespace mlir

namespace hsaco {

struct CompiledObject {
  Target target;
  /// In test mode a relocatable ELF file, as plain bytes.
  std::string bytes;
};

struct CompiledModule {
  /// The symbol name of the `gpu.module`.
  std::string name;
  /// In the order in which the chips were given.
  std::vector<CompiledObject> objects;
};

/// Moves the body of each `gpu.launch` into a `gpu.module` of its own.
mlir::LogicalResult outlineKernels(mlir::ModuleOp program);

/// Compiles each `gpu.module` in `program` that is not meant for another
/// vendor, in parallel if the context allows it, and leaves `program` as it is.
/// Errors are MLIR diagnostics. Many threads may call this at once; if they
/// share a context, call `loadHsacoDialects` on it first.
mlir::FailureOr<std::vector<CompiledModule>>
compileGpuModules(mlir::ModuleOp program, const CompileOptions &options,
                  OutputKind output = OutputKind::Hsaco,
                  mlir::TimingScope *timing = nullptr);

/// Loads the dialects that compiling may create operations of.
void loadHsacoDialects(mlir::MLIRContext &context);

} // namespace hsaco

#endif // HSACO_CONVERSION_COMPILE_H
