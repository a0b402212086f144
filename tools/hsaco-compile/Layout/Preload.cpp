// Is preloaded into hsaco-compile while the build records its profile.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// HSACO_ENTRIES names a file of sorted addresses of functions. Each gets a
// breakpoint, and those that are reached are appended to HSACO_REACHED.

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

static uint8_t *const *entries, *firstBytes;
static size_t count;
static int reached = -1;

static void onBreakpoint(int, siginfo_t *, void *context) {
  greg_t &pc = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
  auto *entry = reinterpret_cast<uint8_t *>(--pc);
  uint8_t *const *found = std::lower_bound(entries, entries + count, entry);
  if (found == entries + count || *found != entry ||
      write(reached, found, sizeof(*found)) < 0)
    _exit(1);
  *entry = firstBytes[found - entries];
}

__attribute__((constructor)) static void setBreakpoints() {
  const char *path = std::getenv("HSACO_ENTRIES");
  if (!path)
    return;
  int file = open(path, O_RDONLY);
  size_t size = lseek(file, 0, SEEK_END);
  entries = static_cast<uint8_t **>(
      mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0));
  count = size / sizeof(*entries);
  firstBytes = new uint8_t[count];

  struct sigaction action = {};
  action.sa_sigaction = onBreakpoint;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  reached =
      open(std::getenv("HSACO_REACHED"), O_WRONLY | O_CREAT | O_APPEND, 0600);

  uint8_t *start = entries[0] - uintptr_t(entries[0]) % getpagesize();
  if (reached < 0 || mprotect(start, entries[count - 1] + 1 - start,
                              PROT_READ | PROT_WRITE | PROT_EXEC))
    _exit(1);
  constexpr uint8_t int3 = 0xcc;
  for (size_t i = 0; i < count; ++i) {
    firstBytes[i] = *entries[i];
    *entries[i] = int3;
  }
}

/// The tool would take a breakpoint for a crash.
extern "C" int sigaction(int signal, const struct sigaction *action,
                         struct sigaction *old) noexcept {
  auto *real =
      reinterpret_cast<decltype(&sigaction)>(dlsym(RTLD_NEXT, "sigaction"));
  return real(signal, signal == SIGTRAP && reached >= 0 ? nullptr : action,
              old);
}

/// BOLT writes its counters in a finaliser, which the tool skips.
extern "C" void _Exit(int status) noexcept { std::exit(status); }
