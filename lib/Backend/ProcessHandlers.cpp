// Installs the handlers of fatal errors and crashes while compiles run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ProcessHandlers.h"

#include "hsaco/Backend/CrashReport.h"
#include "hsaco/Backend/CrashSignals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <csignal>
#include <mutex>
#include <pthread.h>

using namespace llvm;
using namespace hsaco;

namespace {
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

struct FatalErrorHandler {
  fatal_error_handler_t function = nullptr;
  void *data = nullptr;
};

/// The signals that LLVM's crash recovery takes, with the action of each.
using SignalActions = std::array<std::pair<int, struct sigaction>, 6>;
} // namespace

/// Guards the next three lines.
static std::mutex mutex;
static unsigned threadsInScope = 0;
static bool catchesSignals = true, isCatchingSignals = false;
static FatalErrorHandler hostHandler;

static thread_local unsigned scopesOfThread = 0;
static thread_local Failure *currentFailure = nullptr;
static void (*llvmCrashHandlers[NSIG])(int);

// A child must not inherit the mutex in the hands of a thread that it lacks.
[[maybe_unused]] static const int forkHandlers = pthread_atfork(
    [] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });

#if LLVM_ADDRESS_SANITIZER_BUILD
// What a recovered crash leaves behind cannot be freed.
static std::atomic<bool> hasRecovered = false;
extern "C" int __lsan_is_turned_off() { return hasRecovered; }
#endif

// LLVM has one fatal-error handler, and no way to ask for it. So the link of
// this library redirects the host's calls that install and remove it to here.
extern "C" {
void __real__ZN4llvm27install_fatal_error_handlerEPFvPvPKcbES0_(
    fatal_error_handler_t, void *);
void __real__ZN4llvm26remove_fatal_error_handlerEv();
}

static void installInLlvm(FatalErrorHandler handler) {
  __real__ZN4llvm26remove_fatal_error_handlerEv();
  if (handler.function)
    __real__ZN4llvm27install_fatal_error_handlerEPFvPvPKcbES0_(handler.function,
                                                               handler.data);
}

static void setHostHandler(FatalErrorHandler handler) {
  std::lock_guard lock(mutex);
  hostHandler = handler;
  if (threadsInScope == 0)
    installInLlvm(handler);
}

extern "C" void __wrap__ZN4llvm27install_fatal_error_handlerEPFvPvPKcbES0_(
    fatal_error_handler_t function, void *data) {
  setHostHandler({function, data});
}

extern "C" void __wrap__ZN4llvm26remove_fatal_error_handlerEv() {
  setHostHandler({});
}

static void onFatalError(void *, const char *reason, bool wantsCrashReport) {
  if (CrashRecoveryContext *recovery = CrashRecoveryContext::GetCurrent();
      recovery && currentFailure) {
    currentFailure->reason = reason;
    recovery->HandleExit(1);
  }
  // It is the error of another thread, which is the host's.
  std::unique_lock lock(mutex);
  FatalErrorHandler handler = hostHandler;
  lock.unlock();
  if (handler.function)
    handler.function(handler.data, reason, wantsCrashReport);
  else
    errs() << "LLVM ERROR: " << reason << '\n';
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

static SignalActions readSignalActions() {
  SignalActions actions{{{SIGSEGV, {}},
                         {SIGBUS, {}},
                         {SIGFPE, {}},
                         {SIGILL, {}},
                         {SIGABRT, {}},
                         {SIGTRAP, {}}}};
  for (auto &[signal, action] : actions)
    sigaction(signal, nullptr, &action);
  return actions;
}

/// LLVM cannot leave a fatal error without its crash recovery, which takes the
/// signals whether or not they are wanted.
static void switchRecoveryKeepingSignals(void (*change)()) {
  SignalActions hosts = readSignalActions();
  change();
  for (const auto &[signal, action] : hosts)
    sigaction(signal, &action, nullptr);
}

static void catchSignals() {
  CrashRecoveryContext::Enable();
  // `Disable` puts the host's handlers back over these too.
  struct sigaction ours{};
  ours.sa_handler = onCrash;
  ours.sa_flags = SA_ONSTACK;
  for (const auto &[signal, llvms] : readSignalActions()) {
    // A host that enabled recovery itself may have replaced LLVM's handler.
    if (llvms.sa_flags & SA_SIGINFO || llvms.sa_handler == SIG_DFL ||
        llvms.sa_handler == SIG_IGN)
      continue;
    llvmCrashHandlers[signal] = llvms.sa_handler;
    sigaction(signal, &ours, nullptr);
  }
}

void hsaco::setCatchesCrashSignals(bool catches) {
  std::lock_guard lock(mutex);
  catchesSignals = catches;
}

RecoveryScope::RecoveryScope() {
  if (scopesOfThread++ != 0)
    return;
  std::lock_guard lock(mutex);
  if (threadsInScope++ != 0)
    return;
  isCatchingSignals = catchesSignals;
  if (isCatchingSignals)
    catchSignals();
  else
    switchRecoveryKeepingSignals(CrashRecoveryContext::Enable);
  installInLlvm({onFatalError});
}

RecoveryScope::~RecoveryScope() {
  if (--scopesOfThread != 0)
    return;
  std::lock_guard lock(mutex);
  if (--threadsInScope != 0)
    return;
  installInLlvm(hostHandler);
  if (isCatchingSignals)
    CrashRecoveryContext::Disable();
  else
    switchRecoveryKeepingSignals(CrashRecoveryContext::Disable);
}

std::optional<Failure> hsaco::runUntilFailure(function_ref<void()> work) {
  static thread_local HandlerStack handlerStack;
  RecoveryScope scope;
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
