// A GPU as its HSA library describes it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_AGENT_H
#define HSACO_LIB_RUNTIME_AGENT_H

#include "HsaLibrary.h"
#include "hsaco/Runtime/DeviceOptions.h"

#include <vector>

namespace hsaco {

enum class Pool {
  /// On the GPU. The host must not touch it.
  Device,
  /// Fine-grained system memory, which both sides see at once.
  Shared,
  Kernarg,
};

struct Agent {
  HsaLibrary hsa;
  DeviceInfo info;
  hsa_agent_t handle;
  hsa_profile_t profile;
  /// Indexed by `Pool`.
  hsa_amd_memory_pool_t pools[3];
  uint32_t minQueueSize, maxQueueSize;
  /// The most waves that can be resident at once.
  uint32_t maxWaves;
  uint64_t ticksPerMillisecond;

  /// Every GPU of `hsa` that is of a known chip. Fails if there is none.
  static llvm::Expected<std::vector<Agent>> findAll(const HsaLibrary &hsa);

  /// Memory that this GPU may access. `size` is not zero.
  llvm::Expected<void *> allocate(Pool pool, uint64_t size) const;
  llvm::Error free(void *address) const;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_AGENT_H
