// Compiles the modules of a program for their targets, in parallel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_DRIVER_H
#define HSACO_LIB_COMPILER_DRIVER_H

#include "BackendPool.h"

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Backend/Cache.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Compiler/Compiler.h"

#include "llvm/ADT/FunctionExtras.h"

namespace mlir {
class PassInstrumentor;
} // namespace mlir

namespace hsaco {

struct Compiler::Impl {
  /// Adds all that compiling and the hooks need.
  void registerDialects(mlir::DialectRegistry &registry) const;

  CompilerHooks hooks;
  BackendPool backends;
};

/// Starts timing a stage on this thread, and returns what stops it.
using StageTimer =
    std::function<llvm::unique_function<void()>(llvm::StringRef stage)>;

/// Who follows the stages of a compile. Either may be missing.
struct StageObservers {
  StageTimer timer;
  /// Is told of the passes that lower each module.
  mlir::PassInstrumentor *instrumentor = nullptr;
};

struct ObjectResult {
  CompiledObject compiled;
  /// The `#rocdl.target` that describes it.
  mlir::Attribute targetAttribute;
  /// As read back from the bytes, if they are a code object.
  std::optional<CodeObject> contents;
};

struct ModuleResult {
  DeviceModule source;
  std::vector<ObjectResult> objects;
};

mlir::FailureOr<std::vector<ModuleResult>>
compileProgram(Compiler::Impl &compiler, mlir::ModuleOp program,
               const CompileOptions &options, OutputKind output,
               const StageObservers &observers);

/// Unlike `mlir::parallelFor` this leaves diagnostics alone, and so can nest.
void runInParallel(mlir::MLIRContext *context, size_t count,
                   llvm::function_ref<void(size_t)> task);

/// Emits `diagnostic` at its own line, or else at `location`.
void report(const BackendDiagnostic &diagnostic, mlir::Location location);

/// The cache, if one is wanted and can be used. Its keys must cover
/// `llvmOptions`, which become those of the process.
std::optional<Cache> openCache(const CompileOptions &options,
                               std::string &llvmOptions);

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_DRIVER_H
