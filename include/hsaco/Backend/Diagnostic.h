// What the backend has to say about a module, as plain data.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_DIAGNOSTIC_H
#define HSACO_BACKEND_DIAGNOSTIC_H

#include <string>

namespace hsaco {

struct BackendDiagnostic {
  enum class Severity { Error, Warning, Remark };

  Severity severity = Severity::Error;
  /// One or two lines that name the cause.
  std::string message;
  /// The function or global of the input module that it is about, if known.
  std::string symbol;
  /// The place in the source. Known only if the module has debug locations;
  /// `line` is 0 otherwise.
  std::string file;
  unsigned line = 0, column = 0;
};

} // namespace hsaco

#endif // HSACO_BACKEND_DIAGNOSTIC_H
