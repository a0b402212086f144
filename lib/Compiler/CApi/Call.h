// One call of the compiler's C API, from its source to its result.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_CAPI_CALL_H
#define HSACO_LIB_COMPILER_CAPI_CALL_H

#include "hsaco/Compiler/Compiler.h"
#include "hsaco/hsaco_compiler.h"

#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/ThreadPool.h"

#include <mutex>

struct hsaco_result {
  /// Takes `output`, or adds its errors to the diagnostics.
  hsaco_result *finish(llvm::Expected<std::string> output);

  bool succeeded = false;
  std::string bytes;
  std::vector<hsaco_diagnostic> diagnostics;
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver strings{memory};
};

struct hsaco_compiler {
  /// A context has the patterns, but also never frees an attribute.
  struct Context {
    mlir::MLIRContext mlir{mlir::MLIRContext::Threading::DISABLED};
    /// Counts the bytes of its sources.
    uint64_t wear = 0;
  };

  std::unique_ptr<llvm::ThreadPoolInterface> threads;
  hsaco::Compiler compiler;
  std::mutex mutex;
  std::vector<std::unique_ptr<Context>> idleContexts;
};

namespace hsaco {

/// Has a context to itself, whose diagnostics go into the result.
class Call {
public:
  /// `body` runs once the source and the options are read. Its error is empty
  /// if it is a diagnostic already.
  static hsaco_result *
  run(hsaco_compiler *owner, const hsaco_source *source,
      llvm::function_ref<llvm::Expected<std::string>(Call &)> body);

  /// Null after an error.
  mlir::OwningOpRef<mlir::ModuleOp> parse();
  llvm::MemoryBufferRef file() const { return *sources.getMemoryBuffer(1); }

  Compiler &compiler;
  mlir::MLIRContext &context;
  CompileOptions options;
  OutputKind output = OutputKind::Hsaco;
  /// None for MLIR.
  std::optional<SourceKind> kind;

private:
  Call(Compiler &compiler, mlir::MLIRContext &context)
      : compiler(compiler), context(context) {}
  llvm::Error read(const hsaco_source &source);
  llvm::Error setOption(llvm::StringRef name, llvm::StringRef value);

  std::string module;
  llvm::SourceMgr sources;
};

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_CAPI_CALL_H
