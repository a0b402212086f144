// What one launch consists of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_LAUNCH_H
#define HSACO_RUNTIME_LAUNCH_H

#include "hsaco/CodeObject/Kernel.h"
#include "hsaco/CodeObject/Signature.h"

namespace hsaco {

class Device;

/// A kernel of a loaded module, which owns it.
struct LoadedKernel {
  const Kernel *kernel;
  /// The device address of its kernel descriptor.
  uint64_t descriptor;
  const Device *device = nullptr;
  /// Null unless this toolkit compiled the kernel.
  const KernelSignature *signature = nullptr;
};

/// The kernel arguments that one MLIR argument becomes.
inline size_t kernelArgumentCount(const ArgumentSignature &argument) {
  return argument.kind == ArgumentSignature::Kind::MemRef
             ? 3 + 2 * argument.shape.size()
             : 1;
}

/// Wide and signed, so that a bad value can be reported as it was given.
struct LaunchShape {
  /// Workgroups, and work-items in each.
  std::array<int64_t, 3> grid = {1, 1, 1}, block = {1, 1, 1};
  int64_t dynamicLdsBytes = 0;

  unsigned dimensionCount() const {
    return grid[2] * block[2] > 1 ? 3 : grid[1] * block[1] > 1 ? 2 : 1;
  }
};

/// The explicit arguments. The value of a `DynamicSharedPointer` is the number
/// of bytes that it is to point to.
struct LaunchArguments {
  /// The address of each value.
  const void *const *values = nullptr;
  /// The size of each value, or null to trust the kernel's metadata.
  const size_t *sizes = nullptr;
  size_t count = 0;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_LAUNCH_H
