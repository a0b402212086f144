// The texts that a cache key is a hash of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_CACHEKEY_H
#define HSACO_LIB_COMPILER_CACHEKEY_H

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Conversion/Options.h"

namespace hsaco {

/// All in a module that its code depends on.
std::string describeForCache(const DeviceModule &module, bool withLocations);
/// The values of the options that Options.def puts in the key.
std::string describeForCache(const CompileOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_CACHEKEY_H
