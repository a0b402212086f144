// Users' buffers: allocations, and host memory registered with the device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_MEMORY_H
#define HSACO_LIB_RUNTIME_MEMORY_H

#include "Agent.h"

#include <map>
#include <mutex>

namespace hsaco {

/// Safe to call from many threads. Nothing here waits for kernels: that is for
/// the caller to do first.
class Memory {
public:
  explicit Memory(const Agent &agent) : agent(agent) {}

  /// Each buffer is an HSA allocation of its own, so that an overrun is seen.
  llvm::Expected<void *> allocate(Pool pool, uint64_t size);
  llvm::Error free(void *address);
  llvm::Error copy(void *to, const void *from, uint64_t size);
  /// Writes `count` copies of the low `width` (2 or 4) bytes of `value`.
  llvm::Error fill(void *to, uint32_t value, unsigned width, uint64_t count);

  llvm::Error registerHost(void *address, uint64_t size);
  llvm::Error unregisterHost(void *address);
  /// The device's address for a pointer into registered memory, or to its end.
  std::optional<uintptr_t> toDevice(uintptr_t address) const;
  bool isAllocated(uintptr_t address) const;

private:
  struct Allocation {
    uint64_t size;
    Pool pool;
  };
  struct Lock {
    uintptr_t host, device;
    uint64_t size;
  };
  /// Registrations that overlap. Separate locks need not be coherent, and a
  /// pointer does not say which it belongs to, so one lock covers them all.
  struct Region {
    uint64_t size;
    /// The last covers the region. The others stay, as kernels or the program
    /// may hold their addresses.
    std::vector<Lock> locks;
    /// How often each start address was registered.
    std::map<uintptr_t, uint64_t> registrations;
  };
  struct Place {
    /// For registered memory, the host's address.
    void *address;
    bool isOnDevice;
  };

  llvm::Expected<Lock> lock(uintptr_t start, uintptr_t end);
  /// Fails if the range starts in an allocation and runs past its end.
  llvm::Expected<Place> locate(const void *address, uint64_t size,
                               llvm::StringRef role) const;

  const Agent &agent;
  mutable std::mutex mutex;
  /// By start address; the entries of each are disjoint.
  std::map<uintptr_t, Allocation> allocations;
  std::map<uintptr_t, Region> regions;
  /// Registrations that needed no lock: empty ones, and those of allocations.
  std::map<uintptr_t, uint64_t> idleRegistrations;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_MEMORY_H
