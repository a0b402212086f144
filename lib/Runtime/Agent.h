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
  /// The GPU, and the CPU nearest to it.
  hsa_agent_t handle, cpu;
  hsa_profile_t profile;
  /// Indexed by `Pool`.
  hsa_amd_memory_pool_t pools[3];
  uint32_t minQueueSize, maxQueueSize;
  /// The most waves that can be resident at once.
  uint32_t maxWaves;
  uint64_t ticksPerMillisecond;
  /// Whether its atomics reach system memory, as hostcall needs.
  bool hasHostAtomics;
  /// Whether its library loads code for the chip's generic target.
  bool runsGenericCode;

  /// The GPUs of a library, less those that HIP_VISIBLE_DEVICES hides.
  struct List {
    std::vector<Agent> usable;
    /// Why a GPU is not among them, if there is one.
    std::string refusal;
  };
  static llvm::Expected<List> findAll(const HsaLibrary &hsa);

  hsa_amd_memory_pool_t pool(Pool which) const {
    return pools[unsigned(which)];
  }
  /// Whether this pool is system memory. An APU may have no other.
  bool isOnHost(Pool which) const {
    return which != Pool::Device ||
           pool(which).handle == pool(Pool::Shared).handle;
  }
  bool canReach(const Agent &peer) const;

  /// Memory that this GPU may access, or with `users` all of those if it is
  /// system memory. `size` is not zero.
  llvm::Expected<void *> allocate(Pool pool, uint64_t size,
                                  llvm::ArrayRef<hsa_agent_t> users = {}) const;
  llvm::Error free(void *address) const;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_AGENT_H
