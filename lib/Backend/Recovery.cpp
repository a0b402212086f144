// Turns LLVM's diagnostics, fatal errors and crashes into values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recovery.h"
#include "ProcessHandlers.h"

#include "hsaco/Backend/CrashReport.h"
#include "hsaco/Target/Error.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

using Severity = BackendDiagnostic::Severity;

/// LLVM's messages can run on into pages of its internal state.
static std::string firstLine(StringRef text) {
  constexpr size_t longest = 240;
  return text.trim().split('\n').first.take_front(longest).str();
}

static Error explain(const Failure &failure) {
  if (isOutOfMemory())
    return makeError("out of memory while compiling this module");
  if (!failure.reason.empty())
    return makeError("LLVM cannot compile this module: {0}",
                     firstLine(failure.reason));
  constexpr const char *summary = "LLVM crashed while compiling this module";
  logCrash(summary);
  return makeError("{0} ({1}); {2}{3}{4}", summary,
                   failure.signal ? strsignal(failure.signal) : "early exit",
                   bugReportRequest, failure.backtrace.empty() ? "" : "\n",
                   StringRef(failure.backtrace).rtrim());
}

Error hsaco::runRecoverably(function_ref<void()> work) {
  std::optional<Failure> failure = runUntilFailure(work);
  return failure ? explain(*failure) : Error::success();
}

template <typename DebugNode>
static void placeAt(BackendDiagnostic &diagnostic, const DebugNode &node) {
  SmallString<128> path(node.getFilename());
  if (!sys::path::is_absolute(path)) {
    path = node.getDirectory();
    sys::path::append(path, node.getFilename());
  }
  diagnostic.file = path.str();
  diagnostic.line = node.getLine();
}

BackendDiagnostic hsaco::errorAt(const Value &place, const Twine &message) {
  BackendDiagnostic diagnostic;
  diagnostic.message = message.str();
  const auto *instruction = dyn_cast<Instruction>(&place);
  diagnostic.symbol =
      (instruction ? instruction->getFunction() : &place)->getName().str();
  if (instruction && instruction->getDebugLoc()) {
    placeAt(diagnostic, *instruction->getDebugLoc().get());
    diagnostic.column = instruction->getDebugLoc().getCol();
  }
  return diagnostic;
}

Session::Session() : ownedContext(std::make_unique<LLVMContext>()) {
  ownedContext->setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *info, void *session) {
        static_cast<Session *>(session)->handle(*info);
      },
      this, /*RespectFilters=*/true);
}

Session::~Session() {
  // Passes that were cut short still hold on to its values.
  if (crashed)
    (void)ownedContext.release();
}

void Session::report(BackendDiagnostic diagnostic) {
  auto fields = [](const BackendDiagnostic &d) {
    return std::tie(d.message, d.symbol, d.line, d.column);
  };
  if (none_of(diagnostics, [&](const BackendDiagnostic &seen) {
        return fields(seen) == fields(diagnostic);
      }))
    diagnostics.push_back(std::move(diagnostic));
}

void Session::report(Error error) {
  handleAllErrors(std::move(error), [&](const ErrorInfoBase &info) {
    report({Severity::Error, info.message()});
  });
}

bool Session::hasErrors() const {
  return any_of(diagnostics, [](const BackendDiagnostic &d) {
    return d.severity == Severity::Error;
  });
}

bool Session::attempt(function_ref<void()> work) {
  if (std::optional<Failure> failure = runUntilFailure(work)) {
    crashed = true;
    // A crash after an error is only that error's consequence.
    if (!hasErrors())
      report(explain(*failure));
  }
  return !hasErrors();
}

void Session::trackInlineAssembly(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->isInlineAsm()) {
        inlineAssemblySites.push_back(errorAt(*call, ""));
        Constant *cookie = ConstantInt::get(Type::getInt64Ty(context()),
                                            inlineAssemblySites.size());
        call->setMetadata(
            "srcloc", MDNode::get(context(), ConstantAsMetadata::get(cookie)));
      }
}

static std::string describeLimit(const DiagnosticInfoResourceLimit &limit) {
  StringRef resource = limit.getResourceName();
  StringRef unit = resource == "local memory"
                       ? "bytes of workgroup memory (LDS)"
                   : resource == "stack frame size"
                       ? "bytes of stack (private memory) per thread"
                       : resource;
  return formatv("'{0}' needs {1} {2}, over the limit of {3}",
                 limit.getFunction().getName(), limit.getResourceSize(), unit,
                 limit.getResourceLimit());
}

void Session::handle(const DiagnosticInfo &info) {
  if (info.getSeverity() != DS_Error && info.getSeverity() != DS_Warning)
    return;
  BackendDiagnostic diagnostic;
  auto inInlineAssembly = [&](uint64_t cookie, const Twine &message) {
    if (cookie && cookie <= inlineAssemblySites.size())
      diagnostic = inlineAssemblySites[cookie - 1];
    diagnostic.message = ("inline assembly: " + message).str();
  };

  if (const auto *limit = dyn_cast<DiagnosticInfoResourceLimit>(&info)) {
    diagnostic = errorAt(limit->getFunction(), describeLimit(*limit));
  } else if (const auto *unsupported =
                 dyn_cast<DiagnosticInfoUnsupported>(&info)) {
    diagnostic = errorAt(unsupported->getFunction(),
                         firstLine(unsupported->getMessage().str()));
    if (unsupported->isLocationAvailable()) {
      diagnostic.file = unsupported->getAbsolutePath();
      diagnostic.line = unsupported->getLocation().getLine();
      diagnostic.column = unsupported->getLocation().getColumn();
    }
  } else if (const auto *operands = dyn_cast<DiagnosticInfoInlineAsm>(&info)) {
    inInlineAssembly(operands->getLocCookie(),
                     firstLine(operands->getMsgStr().str()));
  } else if (const auto *source = dyn_cast<DiagnosticInfoSrcMgr>(&info)) {
    const SMDiagnostic &text = source->getSMDiag();
    if (source->isInlineAsmDiag())
      inInlineAssembly(source->getLocCookie(),
                       text.getMessage() + " in '" +
                           firstLine(text.getLineContents()) + "'");
    else
      diagnostic.message = firstLine(text.getMessage());
  } else {
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    info.print(printer);
    diagnostic.message = firstLine(text);
  }
  diagnostic.severity =
      info.getSeverity() == DS_Error ? Severity::Error : Severity::Warning;
  report(std::move(diagnostic));
}
