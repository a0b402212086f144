// What the compiler and the tools say and do about a crash.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_CRASHREPORT_H
#define HSACO_BACKEND_CRASHREPORT_H

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <initializer_list>
#include <sys/mman.h>
#include <unistd.h>

// Signal handlers call all of this, so none of it allocates.

namespace hsaco {

constexpr const char *bugReportRequest =
    "this is a bug in mlir-hsaco: please report it in the project's issue "
    "tracker, with the input, the command line and the output of a run with "
    "HSACO_BACKTRACE=1";

/// A handler needs this much stack to print a backtrace.
constexpr size_t crashHandlerStackBytes = 256 << 10;

inline bool isBacktraceRequested() {
  const char *value = std::getenv("HSACO_BACKTRACE");
  return value && *value && std::strcmp(value, "0") != 0;
}

/// Adds a line to the file that HSACO_CRASH_LOG names, by which a test suite
/// tells a crash from an error that it expected.
inline void logCrash(const char *description) {
  const char *path = std::getenv("HSACO_CRASH_LOG");
  int log = path ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
  if (log < 0)
    return;
  for (const char *text : {description, "\n"})
    if (write(log, text, std::strlen(text)) < 0)
      break;
  close(log);
}

/// Whether there is no room even for a few threads' stacks. Much code answers
/// that with an abort or a null pointer, which is then no bug.
inline bool isOutOfMemory() {
  constexpr size_t bytes = 32 << 20;
  void *probe = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (probe == MAP_FAILED)
    return true;
  munmap(probe, bytes);
  return false;
}

} // namespace hsaco

#endif // HSACO_BACKEND_CRASHREPORT_H
