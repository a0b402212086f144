// A compiler that is kept from call to call.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_COMPILER_COMPILER_H
#define HSACO_COMPILER_COMPILER_H

#include "hsaco/CodeObject/Source.h"
#include "hsaco/Conversion/Compile.h"

#include <functional>

namespace mlir {
class OpPassManager;
class Pass;
} // namespace mlir

namespace hsaco {

/// Passes of one's own around the lowering of device code. Each function adds
/// them to a manager that runs on a copy of each `gpu.module`, which has the
/// `#rocdl.target` that it is being compiled for.
struct CompilerHooks {
  using Hook = std::function<void(mlir::OpPassManager &)>;

  /// Ahead of the checks and the cache, so these may lower any dialect.
  Hook beforeLowering;
  /// On the LLVM and ROCDL dialects.
  Hook afterLowering;
  /// Stands for `afterLowering` in cache keys, so it must change whenever that
  /// does. Without it, a compiler with that hook caches nothing.
  std::string afterLoweringVersion;
};

/// Keeps device-library slices, linked bitcode and target machines for the last
/// few sets of options; each `MLIRContext` keeps its own patterns. Many threads
/// may use one compiler at once, with one context or with several, and no error
/// outlasts its call.
class Compiler {
public:
  explicit Compiler(CompilerHooks hooks = {});
  ~Compiler();

  /// As `compileGpuModules`. If threads share a context, call `loadDialects` on
  /// it first.
  mlir::FailureOr<std::vector<CompiledModule>>
  compile(mlir::ModuleOp program, const CompileOptions &options,
          OutputKind output = OutputKind::Hsaco,
          mlir::TimingScope *timing = nullptr) const;

  /// The same for LLVM IR, bitcode or assembly. With no chip among the options,
  /// the file's own is taken. `context` gets the diagnostics.
  mlir::FailureOr<CompiledModule>
  compile(llvm::MemoryBufferRef file, SourceKind kind,
          mlir::MLIRContext &context, const CompileOptions &options,
          OutputKind output = OutputKind::Hsaco) const;

  /// Loads the dialects that compiling and the hooks may make operations of.
  void loadDialects(mlir::MLIRContext &context) const;

  struct Impl;
  /// For the passes.
  Impl &getImpl() const { return *impl; }

private:
  std::unique_ptr<Impl> impl;
};

/// `gpu-to-hsaco` and the whole-program pipeline, with this compiler.
std::unique_ptr<mlir::Pass>
createGpuToHsacoPass(const CompileOptions &options,
                     std::shared_ptr<Compiler> compiler);
void buildGpuLowerToHsacoPipeline(mlir::OpPassManager &pm,
                                  const CompileOptions &options,
                                  std::shared_ptr<Compiler> compiler);

} // namespace hsaco

#endif // HSACO_COMPILER_COMPILER_H
