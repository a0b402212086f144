// Something wrong with a code object that could still be read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_PROBLEM_H
#define HSACO_CODEOBJECT_PROBLEM_H

#include <string>

namespace hsaco {

struct Problem {
  enum class Severity {
    /// The kernel runs all the same.
    Warning,
    /// The kernel cannot be launched. The object's other kernels can.
    Unlaunchable,
    /// The object is broken and must not be loaded.
    Error,
  };

  Severity severity;
  /// Names the kernel, if the problem belongs to one.
  std::string message;
};

} // namespace hsaco

#endif // HSACO_CODEOBJECT_PROBLEM_H
