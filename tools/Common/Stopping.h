// Stops a tool early, at a time limit or a signal, with no file half written.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_STOPPING_H
#define HSACO_TOOLS_COMMON_STOPPING_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <chrono>

namespace hsaco {

/// Construct it ahead of `parseCommandLine`.
class StopConditions {
public:
  /// Reads the time limit, and takes over SIGINT, SIGTERM and SIGHUP.
  llvm::Error install() const;

private:
  llvm::cl::opt<std::string> compileTimeout{"compile-timeout"};
};

/// Ends the process with an error if it outlives the time limit.
class TimedCompile {
public:
  /// `subject` completes "compiling ...". The clock of a `Whole` stands still
  /// while a `Part` runs, and starts again after it.
  enum Extent { Part, Whole };
  TimedCompile(std::string subject, Extent extent);
  ~TimedCompile();
  TimedCompile(const TimedCompile &) = delete;

private:
  static void watch();

  std::string subject;
  Extent extent;
  std::chrono::steady_clock::time_point start;
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_STOPPING_H
