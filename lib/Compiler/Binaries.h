// Stores compiled modules in gpu.binary operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_BINARIES_H
#define HSACO_LIB_COMPILER_BINARIES_H

#include "Driver.h"

namespace hsaco {

enum class ObjectForm {
  /// One `#gpu.object` for each target.
  Separate,
  /// The same, as two hex digits a byte.
  HexText,
  /// One `#gpu.object`, which is an offload bundle if there are several
  /// targets.
  Bundled,
};

/// Replaces the `gpu.module` that `result` was compiled from.
void replaceWithBinary(const ModuleResult &result, ObjectForm form);

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_BINARIES_H
