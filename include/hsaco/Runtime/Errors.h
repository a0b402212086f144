// The errors of the runtime that callers tell apart.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_ERRORS_H
#define HSACO_RUNTIME_ERRORS_H

#include "llvm/Support/Error.h"

namespace hsaco {

/// A kernel faulted, trapped or timed out, or streams raced. The device gives
/// this error until it is reset.
class DeviceFailure : public llvm::ErrorInfo<DeviceFailure, llvm::StringError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  explicit DeviceFailure(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

/// The arguments of a launch do not fit its kernel. Nothing was launched.
class ArgumentError : public llvm::ErrorInfo<ArgumentError, llvm::StringError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  explicit ArgumentError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

} // namespace hsaco

#endif // HSACO_RUNTIME_ERRORS_H
