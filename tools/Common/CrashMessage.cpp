// Ends a tool that crashed or ran out of memory with an error, not a signal.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine.h"

#include "hsaco/Backend/CrashReport.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <sys/resource.h>

using namespace hsaco;

static std::atomic<const CrashMessage *> innermost = nullptr;

static void say(std::initializer_list<const char *> texts) {
  for (const char *text : texts)
    if (write(STDERR_FILENO, text, std::strlen(text)) < 0)
      break;
}

/// Lets one thread through, after what the program has printed so far.
static void beginLastWords() {
  // If the crash left stdio locked or broken, the alarm ends the wait.
  std::signal(SIGALRM, [](int) { _exit(1); });
  static std::atomic<bool> isTaken = false;
  if (isTaken.exchange(true)) {
    sleep(60);
    _exit(1);
  }
  alarm(2);
  std::fflush(stdout);
}

[[noreturn]] static void onOutOfMemory() {
  beginLastWords();
  char detail[80] = "";
  rlimit limit{};
  for (auto [resource, flag] : {std::pair{RLIMIT_AS, 'v'}, {RLIMIT_DATA, 'd'}})
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      std::snprintf(detail, sizeof(detail),
                    " (ulimit -%c allows this process %lu MiB)", flag,
                    static_cast<unsigned long>(limit.rlim_cur >> 20));
  say({"error: out of memory", detail, "\n"});
  _exit(1);
}

void CrashMessage::onCrash(int signal) {
  if (isOutOfMemory())
    onOutOfMemory();
  const CrashMessage *current = innermost;
  const char *message = current ? current->message : "internal error";
  logCrash(message);
  beginLastWords();
  say({"error: ", message, " (", strsignal(signal), ")\n"});
  if (!current || current->blame == Blame::Tool)
    say({"note: ", bugReportRequest, "\n"});
  else if (current->blame == Blame::InputOrTool)
    say({"note: if not, ", bugReportRequest, "\n"});
  if (isBacktraceRequested()) {
    alarm(60);
    llvm::sys::PrintStackTrace(llvm::errs());
  }
  _exit(1);
}

CrashMessage::CrashMessage(const char *message, Blame blame)
    : message(message), blame(blame), outer(innermost.exchange(this)) {
  // A handler that was installed since, as the emulator's is, stays in front.
  if (outer)
    return;
  // The handler needs a stack of its own to report an overflow of the main one.
  static char handlerStack[crashHandlerStackBytes];
  stack_t stack{handlerStack, 0, sizeof(handlerStack)}, existing{};
  if (sigaltstack(nullptr, &existing) == 0 && (existing.ss_flags & SS_DISABLE))
    sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = onCrash;
  action.sa_flags = SA_ONSTACK;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);

  std::set_new_handler(onOutOfMemory);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { onOutOfMemory(); });
}

CrashMessage::~CrashMessage() { innermost = outer; }
