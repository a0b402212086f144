// LLVM's own command-line options, which are global to the process.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_LLVMOPTIONS_H
#define HSACO_BACKEND_LLVMOPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>

namespace hsaco {

/// Sets some of LLVM's options for as long as it lives. Scopes of the same
/// options may overlap, and all others take turns. Every compile runs in one,
/// so none sees another's options.
class LlvmOptionScope {
public:
  /// Each option is "-NAME" or "-NAME=VALUE". Waits for its turn.
  static llvm::Expected<std::unique_ptr<LlvmOptionScope>>
  enter(llvm::ArrayRef<std::string> options);
  ~LlvmOptionScope();
  LlvmOptionScope(const LlvmOptionScope &) = delete;

private:
  LlvmOptionScope() = default;
};

/// The options of LLVM that the process has set, with their values, for a cache
/// key. None if a value cannot be told, and so no result may be cached.
std::optional<std::string> describeLlvmOptions();

} // namespace hsaco

#endif // HSACO_BACKEND_LLVMOPTIONS_H
