// Users' buffers: allocations, and host memory registered with the devices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_MEMORY_H
#define HSACO_LIB_RUNTIME_MEMORY_H

#include "Agent.h"

#include <map>
#include <mutex>
#include <set>

namespace hsaco {

/// Where a range of bytes lies.
struct Place {
  /// Its start as the host and as the devices know it. Either may be null.
  char *host = nullptr, *device = nullptr;
  /// The GPU that holds it, if it is not in system memory.
  std::optional<hsa_agent_t> gpu;
  /// Ordinary host memory, which no device can write.
  bool isPageable = false;
  /// System memory that another client of the library has given to devices.
  bool isForeign = false;

  Place operator+(int64_t offset) const {
    return {host ? host + offset : nullptr, device ? device + offset : nullptr,
            gpu, isPageable, isForeign};
  }
};

/// All devices share one address space. Safe to call from many threads. Nothing
/// here waits for kernels: that is for the caller to do first.
class Memory {
public:
  struct Allocation {
    uint64_t size;
    const Agent *owner;
    bool isOnHost;
    /// A device other than the owner may have used it.
    bool isShared;
    bool isBeingFreed = false;
    /// The peers that may access it.
    llvm::SmallVector<const Agent *, 0> guests;
  };

  explicit Memory(llvm::ArrayRef<Agent> agents);

  /// Each buffer is an HSA allocation of its own, so that an overrun is seen.
  llvm::Expected<void *> allocate(const Agent &owner, Pool pool, uint64_t size);
  /// Between these two, the allocation exists only for work that has it.
  llvm::Expected<Allocation> beginFree(void *address);
  llvm::Error finishFree(void *address);
  bool isBeingFreed(uintptr_t address) const;
  void freeAllOf(const Agent &owner);

  /// Returns false, and does nothing, if that takes moving an older
  /// registration and no `isIdle` says that no kernel can be using it.
  llvm::Expected<bool> registerHost(const Agent &agent, void *address,
                                    uint64_t size, bool isIdle);
  llvm::Error unregisterHost(void *address);
  void unregisterAll();
  /// Calls `use` with a device address for this pageable memory. Returns false
  /// if it cannot be pinned.
  llvm::Expected<bool> withPinned(const Agent &agent, char *host, uint64_t size,
                                  llvm::function_ref<llvm::Error(char *)> use);

  /// Translates a pointer into registered memory, or to its end, and gives
  /// `user` access to a peer's memory.
  uintptr_t toKernelArgument(uintptr_t address, const Agent &user);
  /// For a program to keep. Nothing if devices cannot reach the address.
  std::optional<uintptr_t> exposeDeviceAddress(uintptr_t address);
  /// Fails if the range starts in an allocation and runs past its end.
  llvm::Expected<Place> locate(const void *address, uint64_t size,
                               const Agent &user, llvm::StringRef role);
  /// Lets the GPUs of two places access both. False if they cannot.
  bool connect(const Place &first, const Place &second);

  const std::vector<hsa_agent_t> gpus;

private:
  struct Lock {
    uintptr_t host, device;
    uint64_t size;
    /// A copy of read-only memory, which the driver cannot pin.
    bool isCopy = false;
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
    bool isExposed = false;
  };

  llvm::Expected<Lock> pin(const Agent &agent, uintptr_t start, uintptr_t end);
  llvm::Expected<Lock> lock(const Agent &agent, uintptr_t start, uintptr_t end);
  llvm::Error unlock(const Lock &lock);
  llvm::Error unlockAll(const Region &region);
  uintptr_t unusedLockStart(uintptr_t start) const;
  bool admit(uintptr_t start, Allocation &allocation, const Agent &guest);
  llvm::Expected<Place> locateForeign(uintptr_t address, uint64_t size,
                                      llvm::StringRef role) const;

  const llvm::ArrayRef<Agent> agents;
  const HsaLibrary &hsa;
  mutable std::mutex mutex;
  /// By start address; the entries of each are disjoint.
  std::map<uintptr_t, Allocation> allocations;
  std::map<uintptr_t, Region> regions;
  std::map<uintptr_t, Lock> locksByDeviceAddress;
  std::multiset<uintptr_t> lockStarts;
  /// Registrations that needed no lock: empty ones, and those of allocations.
  std::map<uintptr_t, uint64_t> idleRegistrations;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_MEMORY_H
