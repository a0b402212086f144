// A line on the terminal that shows how a long compile is going.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_PROGRESS_H
#define HSACO_TOOLS_COMMON_PROGRESS_H

#include <cstddef>

namespace hsaco {

/// Lasts while one of `total` code objects is compiled. Nothing is shown unless
/// stderr is a terminal and they take over a second together.
class ProgressStep {
public:
  explicit ProgressStep(size_t total);
  /// The last one clears the line.
  ~ProgressStep();
  ProgressStep(const ProgressStep &) = delete;
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_PROGRESS_H
