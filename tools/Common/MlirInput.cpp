// Reads a user's source file, and shows diagnostics against it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MlirInput.h"
#include "CommandLine.h"
#include "Progress.h"
#include "Stopping.h"

#include "hsaco/Conversion/CompileAction.h"
#include "hsaco/Conversion/Passes.h"
#include "hsaco/Target/Error.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace hsaco;

void hsaco::watchCompiles(mlir::MLIRContext &context) {
  context.registerActionHandler([](function_ref<void()> run,
                                   const mlir::tracing::Action &action) {
    std::optional<TimedCompile> timed;
    std::optional<ProgressStep> step;
    if (const auto *compile = dyn_cast<CompileModuleAction>(&action)) {
      timed.emplace(("module '" + compile->name + "'").str(),
                    TimedCompile::Part);
      step.emplace(compile->total);
    } else if (const auto *pass = dyn_cast<mlir::PassExecutionAction>(&action);
               pass && isa<mlir::ModuleOp>(pass->getOp()) &&
               pass->getPass().getArgument().contains("hsaco")) {
      timed.emplace("the code outside the GPU modules", TimedCompile::Whole);
    }
    run();
  });
}

MlirInput::MlirInput(unsigned threads)
    : context(mlir::MLIRContext::Threading::DISABLED),
      diagnostics(sources, &context) {
  if (threads != 1) {
    pool = std::make_unique<DefaultThreadPool>(hardware_concurrency(threads));
    context.setThreadPool(*pool);
  }
  mlir::DialectRegistry registry;
  registerHsacoDialects(registry);
  context.appendDialectRegistry(registry);
  watchCompiles(context);
  context.printOpOnDiagnostic(false);
  // MLIR would put "<unknown>:0:" ahead of these.
  context.getDiagEngine().registerHandler([](mlir::Diagnostic &diagnostic) {
    if (!isa<mlir::UnknownLoc>(diagnostic.getLocation()) ||
        diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error)
      return failure();
    WithColor::error() << diagnostic << '\n';
    return success();
  });
}

MlirInput::~MlirInput() = default;

Expected<std::optional<SourceKind>>
MlirInput::open(std::unique_ptr<MemoryBuffer> given) {
  if (Error error = decodeInput(std::move(given)).moveInto(given))
    return error;
  sources.AddNewSourceBuffer(std::move(given), SMLoc());
  return identifySource(file().getBuffer(), file().getBufferIdentifier());
}

Expected<CompiledModule> MlirInput::compile(SourceKind kind,
                                            const CompileOptions &options,
                                            OutputKind output) {
  FailureOr<CompiledModule> module =
      Compiler().compile(file(), kind, context, options, output);
  if (failed(module))
    return alreadyReported();
  return std::move(*module);
}

Expected<mlir::ModuleOp> MlirInput::parse() {
  CrashMessage onCrash("MLIR's parser crashed on this input; it may be damaged "
                       "or nested too deeply",
                       CrashMessage::Blame::InputOrTool);
  program = mlir::parseSourceFile<mlir::ModuleOp>(
      sources, mlir::ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!program || failed(verifyInput(*program)))
    return alreadyReported();
  return *program;
}
