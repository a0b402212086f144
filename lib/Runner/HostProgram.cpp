// Checks, translates and calls a program's entry point.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runner/HostProgram.h"
#include "HostJit.h"

#include "hsaco/Runtime/Mgpu.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Support/DebugStringHelper.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Module.h"

#include <cinttypes>
#include <cstdio>

using namespace mlir;
using namespace hsaco;

static std::string describeResult(FunctionOpInterface function) {
  return function.getNumResults() == 0
             ? "void"
             : debugString(function.getResultTypes().front());
}

LogicalResult hsaco::checkEntryPoint(ModuleOp program,
                                     const HostOptions &options) {
  auto entry = program.lookupSymbol<FunctionOpInterface>(options.entryPoint);
  if (!entry || entry.isExternal()) {
    InFlightDiagnostic error = program.emitError()
                               << "there is no host function '"
                               << options.entryPoint << "' to run";
    auto others = llvm::make_filter_range(
        program.getOps<FunctionOpInterface>(),
        [](FunctionOpInterface function) {
          return !function.isExternal() && function.getNumArguments() == 0;
        });
    if (!others.empty())
      error << "; to run '" << (*others.begin()).getName()
            << "', name it with -e";
    return error;
  }
  if (entry.getNumArguments() != 0)
    return entry.emitError("the entry point cannot take arguments");
  std::string result = describeResult(entry);
  if (entry.getNumResults() > 1 ||
      !llvm::is_contained({"void", "i32", "i64", "f32"}, result))
    return entry.emitError(
        "the entry point must return nothing, or one i32, i64 or f32");
  // Stock scripts pass "void" to drop a result.
  if (!llvm::is_contained<StringRef>({"", "void", result},
                                     options.entryPointResult))
    return entry.emitError()
           << "the entry point returns " << result
           << ", but --entry-point-result is " << options.entryPointResult;
  return success();
}

static LogicalResult checkSymbols(ModuleOp program, const llvm::Module &module,
                                  HostJit &jit) {
  bool allFound = true;
  for (const llvm::GlobalValue &value : module.global_values()) {
    StringRef name = value.getName();
    if (!value.isDeclaration() || value.use_empty() ||
        value.hasExternalWeakLinkage() || name.starts_with("llvm.") ||
        jit.provides(name))
      continue;
    Operation *declaration = program.lookupSymbol(name);
    emitError(declaration ? declaration->getLoc() : program.getLoc())
        << "undefined host symbol '" << name
        << "'; define it, or give its library with --shared-libs";
    allFound = false;
  }
  return success(allFound);
}

/// The result is printed as `mlir-runner` prints it, after the kernels' output.
template <typename Result>
static void callAndPrint(void *entry, const char *format) {
  Result result = reinterpret_cast<Result (*)()>(entry)();
  finishMgpu();
  std::printf(format, result);
}

LogicalResult hsaco::runHostProgram(ModuleOp program,
                                    const HostOptions &options) {
  auto fail = [&](llvm::Error error) -> LogicalResult {
    return emitError(UnknownLoc::get(program.getContext()),
                     llvm::toString(std::move(error)));
  };
  if (failed(checkEntryPoint(program, options)))
    return failure();
  std::unique_ptr<HostJit> jit;
  if (llvm::Error error = HostJit::create(options).moveInto(jit))
    return fail(std::move(error));

  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module =
      translateModuleToLLVMIR(program, *context);
  if (!module || failed(checkSymbols(program, *module, *jit)))
    return failure();
  void *entry = nullptr;
  if (llvm::Error error =
          jit->load(std::move(module), std::move(context)).moveInto(entry))
    return fail(std::move(error));

  std::string result = describeResult(
      program.lookupSymbol<FunctionOpInterface>(options.entryPoint));
  if (result == "void" || options.entryPointResult == "void") {
    reinterpret_cast<void (*)()>(entry)();
    finishMgpu();
  } else if (result == "i32") {
    callAndPrint<int32_t>(entry, "%" PRId32 "\n");
  } else if (result == "i64") {
    callAndPrint<int64_t>(entry, "%" PRId64 "\n");
  } else {
    callAndPrint<float>(entry, "%e\n");
  }
  if (llvm::Error error = jit->unload())
    return fail(std::move(error));
  return success();
}
