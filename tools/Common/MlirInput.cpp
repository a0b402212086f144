// Reads a user's MLIR file, and shows diagnostics against it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MlirInput.h"
#include "CommandLine.h"
#include "Progress.h"
#include "Stopping.h"

#include "hsaco/Conversion/CompileAction.h"
#include "hsaco/Conversion/Passes.h"
#include "hsaco/Target/Error.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ConvertUTF.h"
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

bool hsaco::mayCrashVerifier(StringRef input) {
  return input.contains("= gpu.launch") || input.contains("dpp");
}

mlir::LogicalResult hsaco::verifyInput(mlir::Operation *root) {
  bool isSafe = true;
  root->walk([&](mlir::Operation *op) {
    StringRef name = op->getName().getStringRef();
    if (op->getNumResults() != 1)
      return;
    mlir::Type type = op->getResult(0).getType();
    if (name == "gpu.launch" && !type) {
      mlir::emitError(op->getLoc(),
                      "'gpu.launch' has a result only if it is 'async'");
      isSafe = false;
    } else if (name == "amdgpu.dpp" && !type.isIntOrFloat()) {
      mlir::emitError(op->getLoc())
          << "'amdgpu.dpp' moves an integer or a float, not " << type
          << "; cast the value to an integer of the same width";
      isSafe = false;
    }
  });
  return isSafe ? mlir::verify(root) : failure();
}

Expected<std::unique_ptr<MemoryBuffer>>
hsaco::decodeMlir(std::unique_ptr<MemoryBuffer> file) {
  if (mlir::isBytecode(*file))
    return file;
  StringRef text = file->getBuffer(), name = file->getBufferIdentifier();
  std::string converted;
  if (hasUTF16ByteOrderMark({text.data(), text.size()})) {
    if (!convertUTF16ToUTF8String(ArrayRef(text.data(), text.size()),
                                  converted))
      return makeError("'{0}' starts as UTF-16 text, but is not", name);
    text = converted;
  }
  text.consume_front("\xEF\xBB\xBF");
  if (text.trim().empty())
    return makeError("'{0}' is empty", name);
  if (text.take_front(4096).contains('\0'))
    return makeError("'{0}' is neither MLIR text nor MLIR bytecode", name);
  // The copy ends in the NUL that the lexer needs.
  return MemoryBuffer::getMemBufferCopy(text, name);
}

Expected<mlir::ModuleOp> MlirInput::parse(std::unique_ptr<MemoryBuffer> file) {
  if (Error error = decodeMlir(std::move(file)).moveInto(file))
    return error;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  CrashMessage onCrash("MLIR's parser crashed on this input; it may be damaged "
                       "or nested too deeply",
                       CrashMessage::Blame::InputOrTool);
  program = mlir::parseSourceFile<mlir::ModuleOp>(
      sources, mlir::ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!program || failed(verifyInput(*program)))
    return alreadyReported();
  return *program;
}
