// The process-wide handlers that recovery needs, and the host's own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_PROCESSHANDLERS_H
#define HSACO_LIB_BACKEND_PROCESSHANDLERS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace hsaco {

/// Why work was cut short.
struct Failure {
  /// Of a fatal error.
  std::string reason;
  int signal = 0;
  std::string backtrace;
};

/// Keeps our handlers installed. The last one to end puts the host's back.
class RecoveryScope {
public:
  RecoveryScope();
  ~RecoveryScope();
  RecoveryScope(const RecoveryScope &) = delete;
  RecoveryScope &operator=(const RecoveryScope &) = delete;
};

/// Destructors do not run after a failure.
std::optional<Failure> runUntilFailure(llvm::function_ref<void()> work);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_PROCESSHANDLERS_H
