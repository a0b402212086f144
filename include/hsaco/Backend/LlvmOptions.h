// LLVM's own command-line options, which are global to the process.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_LLVMOPTIONS_H
#define HSACO_BACKEND_LLVMOPTIONS_H

#include <optional>
#include <string>

namespace hsaco {

/// The options of LLVM that have been set, with their values, for a cache key.
/// None if a value cannot be told, and so no result may be cached.
std::optional<std::string> describeLlvmOptions();

} // namespace hsaco

#endif // HSACO_BACKEND_LLVMOPTIONS_H
