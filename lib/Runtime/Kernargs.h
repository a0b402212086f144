// Checks a launch against its kernel, and fills the kernarg segment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_KERNARGS_H
#define HSACO_LIB_RUNTIME_KERNARGS_H

#include "Memory.h"
#include "hsaco/Runtime/Launch.h"

namespace hsaco {

llvm::Error checkLaunch(const Kernel &kernel, const Chip &chip,
                        const LaunchShape &shape,
                        const LaunchArguments &arguments);

/// Static and dynamic LDS, with that of `DynamicSharedPointer` arguments.
uint64_t totalLdsBytes(const Kernel &kernel, const LaunchShape &shape,
                       const LaunchArguments &arguments);

/// Where the arguments that the launcher supplies come from.
struct LaunchContext {
  Memory &memory;
  const Agent &agent;
  const hsa_queue_t *queue;
  void *hostcallBuffer, *heap;
};

/// Writes the fields that the kernel declares into `segment`, which is zeroed
/// and followed by at least 16 bytes of zero padding. The launch was checked.
void packKernargs(char *segment, const Kernel &kernel, const LaunchShape &shape,
                  const LaunchArguments &arguments,
                  const LaunchContext &context);

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_KERNARGS_H
