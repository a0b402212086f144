// The one way in which the libraries make an error value.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TARGET_ERROR_H
#define HSACO_TARGET_ERROR_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace hsaco {

/// An error with an `llvm::formatv` message. The format is a literal, so that
/// users' text can only ever be an argument.
template <size_t N, typename... Values>
llvm::Error makeError(const char (&format)[N], Values &&...values) {
  return llvm::createStringError(
      llvm::inconvertibleErrorCode(),
      llvm::Twine(
          llvm::formatv(format, std::forward<Values>(values)...).str()));
}

} // namespace hsaco

#endif // HSACO_TARGET_ERROR_H
