// Ends a crashed tool with an error instead of a signal.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <unistd.h>

using namespace hsaco;

static std::atomic<const char *> currentMessage = nullptr;

static void onCrash(int signal) {
  // If the crash left stdio locked or broken, the alarm ends the wait.
  std::signal(SIGALRM, [](int) { _exit(1); });
  alarm(2);
  std::fflush(stdout);
  const char *message = currentMessage;
  for (const char *text :
       {"error: ", message ? message : "internal error", " (",
        const_cast<const char *>(strsignal(signal)), ")\n"})
    if (write(STDERR_FILENO, text, std::strlen(text)) < 0)
      break;
  _exit(1);
}

CrashMessage::CrashMessage(const char *message)
    : outer(currentMessage.exchange(message)) {
  // A handler that was installed since, as the emulator's is, stays in front.
  if (outer)
    return;
  // The handler needs a stack of its own to report an overflow of the main one.
  static char handlerStack[1 << 16];
  stack_t stack{handlerStack, 0, sizeof(handlerStack)}, existing{};
  if (sigaltstack(nullptr, &existing) == 0 && (existing.ss_flags & SS_DISABLE))
    sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = onCrash;
  action.sa_flags = SA_ONSTACK;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

CrashMessage::~CrashMessage() { currentMessage = outer; }
