// A line on the terminal that shows how a long compile is going.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_PROGRESS_H
#define HSACO_LIB_CONVERSION_PROGRESS_H

#include <atomic>
#include <future>
#include <thread>

namespace hsaco {

/// Shows nothing unless stderr is a terminal and the work takes over a second.
class Progress {
public:
  explicit Progress(size_t total);
  /// Clears the line.
  ~Progress();

  void advance() { ++done; }

private:
  std::atomic<size_t> done = 0;
  std::promise<void> finished;
  std::thread painter;
};

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_PROGRESS_H
