// Turns LLVM's diagnostics, fatal errors and crashes into values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recovery.h"

#include "hsaco/Backend/CrashReport.h"
#include "hsaco/Target/Error.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <csignal>
#include <mutex>

using namespace llvm;
using namespace hsaco;

using Severity = BackendDiagnostic::Severity;

namespace {
/// Why the work of one `runRecoverably` was cut short.
struct Failure {
  /// Of a fatal error.
  std::string reason;
  int signal = 0;
  std::string backtrace;
};

/// Lets a handler run on this thread even after its stack has overflowed.
class HandlerStack {
public:
  HandlerStack() {
    stack_t existing{};
    if (sigaltstack(nullptr, &existing) || !(existing.ss_flags & SS_DISABLE))
      return;
    bytes.reset(new char[crashHandlerStackBytes]);
    stack_t stack{bytes.get(), 0, crashHandlerStackBytes};
    sigaltstack(&stack, nullptr);
  }
  ~HandlerStack() {
    stack_t none{nullptr, SS_DISABLE, 0};
    if (bytes)
      sigaltstack(&none, nullptr);
  }

private:
  std::unique_ptr<char[]> bytes;
};
} // namespace

static std::mutex scopeMutex;
static unsigned scopeCount = 0;
static thread_local Failure *currentFailure = nullptr;
static void (*llvmCrashHandlers[NSIG])(int);

#if LLVM_ADDRESS_SANITIZER_BUILD
// What a recovered crash leaves behind cannot be freed.
static std::atomic<bool> hasRecovered = false;
extern "C" int __lsan_is_turned_off() { return hasRecovered; }
#endif

static void onFatalError(void *, const char *reason, bool) {
  CrashRecoveryContext *recovery = CrashRecoveryContext::GetCurrent();
  if (!currentFailure || !recovery) {
    errs() << "LLVM ERROR: " << reason << '\n';
    return;
  }
  currentFailure->reason = reason;
  recovery->HandleExit(1);
}

/// LLVM's handler leaves the crashed frames at once, so they are read first.
static void onCrash(int signal) {
  if (currentFailure) {
    currentFailure->signal = signal;
    if (isBacktraceRequested()) {
      raw_string_ostream stream(currentFailure->backtrace);
      sys::PrintStackTrace(stream);
    }
  }
  llvmCrashHandlers[signal](signal);
}

RecoveryScope::RecoveryScope() {
  std::lock_guard lock(scopeMutex);
  if (scopeCount++ == 0) {
    CrashRecoveryContext::Enable();
    // `Disable` puts the host's handlers back over these too.
    struct sigaction ours{}, llvms{};
    ours.sa_handler = onCrash;
    ours.sa_flags = SA_ONSTACK;
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
      sigaction(signal, nullptr, &llvms);
      // A host that enabled recovery itself may have replaced LLVM's handler.
      if (llvms.sa_flags & SA_SIGINFO || llvms.sa_handler == SIG_DFL ||
          llvms.sa_handler == SIG_IGN)
        continue;
      llvmCrashHandlers[signal] = llvms.sa_handler;
      sigaction(signal, &ours, nullptr);
    }
    install_fatal_error_handler(onFatalError);
  }
}

RecoveryScope::~RecoveryScope() {
  std::lock_guard lock(scopeMutex);
  if (--scopeCount == 0) {
    remove_fatal_error_handler();
    CrashRecoveryContext::Disable();
  }
}

/// LLVM's messages can run on into pages of its internal state.
static std::string firstLine(StringRef text) {
  constexpr size_t longest = 240;
  return text.trim().split('\n').first.take_front(longest).str();
}

static std::optional<Failure> runUntilFailure(function_ref<void()> work) {
  static thread_local HandlerStack handlerStack;
  Failure failure;
  Failure *outer = std::exchange(currentFailure, &failure);
  bool finished = CrashRecoveryContext().RunSafely(work);
  currentFailure = outer;
  if (finished)
    return std::nullopt;
#if LLVM_ADDRESS_SANITIZER_BUILD
  hasRecovered = true;
#endif
  return failure;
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
