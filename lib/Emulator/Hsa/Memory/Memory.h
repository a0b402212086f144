// The GPU's address space: every allocation, and what lies near an address.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_MEMORY_MEMORY_H
#define HSACO_LIB_EMULATOR_HSA_MEMORY_MEMORY_H

#include "Options.h"
#include "hsaco/Emulator/Isa/DeviceMemory.h"
#include "llvm/Support/Error.h"

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <string>
#include <vector>

namespace hsaco::emulator::hsa {

constexpr uint64_t pageSize = 4096;

inline uint64_t addressOf(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}
template <typename T = void>
T *pointerTo(uint64_t address) {
  return reinterpret_cast<T *>(address);
}

void fillWords(void *bytes, uint32_t word, size_t count);

enum class MemoryKind : uint8_t {
  /// The CPU's pools. The host and the device use the same address.
  HostFine,
  HostKernarg,
  HostCoarse,
  /// Queues and signals, also at the same address for both.
  Internal,
  /// The rest have a device address that the host cannot read.
  Device,
  Locked,
  Code,
};

/// A bit for each GPU.
using GpuSet = uint32_t;
constexpr GpuSet allGpus = ~0u;
constexpr GpuSet onlyGpu(unsigned gpu) { return 1u << gpu; }

struct Allocation {
  MemoryKind kind;
  uint64_t address = 0, size = 0;
  uint8_t *bytes = nullptr;
  /// Kernels cannot write this many bytes at the start.
  uint64_t readOnlyBytes = 0;
  GpuSet users = allGpus;
  /// The GPU that holds device memory or code.
  unsigned owner = 0;
  /// Of device memory or a lock; the other kinds say it themselves.
  bool isFineGrained = false;
  void *userData = nullptr;

  bool allows(unsigned gpu) const { return users & onlyGpu(gpu); }
  bool hasHostAddress() const { return kind <= MemoryKind::Internal; }
  bool holds(uint64_t start, uint64_t length = 1) const {
    return start - address < size && length <= size - (start - address);
  }
  uint8_t *bytesAt(uint64_t start) const { return bytes + (start - address); }
};

/// Device addresses come from one reserved range of the host's address space,
/// far apart and not soon reused, so that a stray access hits nothing.
class Memory {
public:
  /// Null if no address space can be reserved. Each GPU has `deviceBytes`, or
  /// with 0 all that the pools have.
  static std::unique_ptr<Memory> create(uint64_t deviceBytes);
  ~Memory();

  /// How much the pools can hand out together, and how much of that is left.
  static uint64_t capacity();
  uint64_t available() const { return capacity() - pooledBytes; }
  /// The same for the memory of one GPU.
  uint64_t deviceCapacity() const { return deviceLimit; }
  uint64_t available(unsigned gpu) const {
    return std::min(available(),
                    deviceLimit -
                        std::min<uint64_t>(deviceLimit, deviceBytes[gpu]));
  }

  /// Pool memory is poisoned, and Internal memory is zero. Returns 0 on
  /// failure.
  uint64_t allocate(Allocation request);
  uint64_t allocate(MemoryKind kind, uint64_t size) {
    return allocate({kind, 0, size});
  }
  /// Gives a device address to bytes that the caller keeps. Returns 0 on
  /// failure.
  uint64_t mapCode(uint8_t *bytes, uint64_t size, uint64_t readOnlyBytes,
                   unsigned gpu);
  uint64_t lock(void *host, uint64_t size, GpuSet users, bool isFineGrained);
  /// Whether `host` starts a lock that is not of `size` bytes. With a `size` of
  /// 0, whether it starts locks of different sizes.
  bool hasUnequalLock(const void *host, uint64_t size = 0);
  static bool isReadOnly(const void *host, uint64_t size);
  /// Undoes the newest `lock` of `host`, if there is one.
  void unlock(void *host);
  /// Removes the allocation that starts at `address`. When this returns, no
  /// kernel touches its bytes any more.
  void release(uint64_t address);

  std::optional<Allocation> allocationAt(uint64_t address) const;
  /// A lock whose host range holds `host`.
  std::optional<Allocation> lockAt(uint64_t host) const;
  void allowAccess(uint64_t address, GpuSet users);
  void setUserData(uint64_t address, void *data);

  /// As `DeviceMemory::find`.
  std::optional<MemoryRegion> find(uint64_t address, unsigned gpu) const;
  /// The bytes of a range that all of `users` may use, or the `describe` of it.
  llvm::Expected<uint8_t *> translate(uint64_t address, uint64_t size,
                                      bool isWrite, GpuSet users) const;
  /// Whether `address` is, or could be, one of ours.
  bool isReserved(uint64_t address) const { return address - base < length; }
  /// Says what is wrong with an access: "a 4-byte write reaches 4 bytes past a
  /// 400-byte buffer in device memory".
  std::string describe(uint64_t address, uint64_t size, bool isWrite,
                       GpuSet users = 0) const;

  /// Lets one thread keep answers of `find` while it holds this lock, which
  /// costs no shared write.
  class Reader {
  public:
    explicit Reader(Memory &memory);
    void lock() { ++*turns; }
    void unlock() { ++*turns; }

  private:
    std::atomic<uint64_t> *turns;
  };

private:
  struct Entry : Allocation {
    /// The address range that it owns, with the gap behind it.
    uint64_t start, end;
  };
  struct Lock {
    uint64_t address, size;
  };
  /// Odd while its Reader is locked.
  struct alignas(64) ReaderState {
    std::atomic<uint64_t> turns{0};
  };

  Memory(uint64_t base, uint64_t length, uint64_t deviceLimit);
  uint64_t insert(Allocation allocation, uint64_t pageOffset = 0);
  const Entry *entryAt(uint64_t address) const;
  void waitForReaders() const;
  std::string describeReserved(uint64_t address, uint64_t size, bool isWrite,
                               GpuSet users) const;
  std::string describeForeign(uint64_t address) const;

  const uint64_t base, length, deviceLimit;
  mutable std::shared_mutex mutex;
  std::map<uint64_t, Entry> live;
  /// The latest, oldest first.
  std::deque<Allocation> released;
  uint64_t cursor;
  std::atomic<uint64_t> pooledBytes{0};
  std::array<std::atomic<uint64_t>, maxGpus> deviceBytes{};
  /// The host and device addresses of the live locks, by the logarithm of their
  /// size, which bounds how far before an address one that holds it can start.
  std::map<unsigned, std::set<std::pair<uint64_t, uint64_t>>> locksBySize;
  std::deque<ReaderState> readers;
  /// Taken before `mutex`.
  std::mutex locksMutex;
  /// One for each call of `lock`, by host address and then oldest first.
  std::multimap<const void *, Lock> locks;
};

/// Makes a host access to `memory`'s device addresses end the process with a
/// report, not with a bare crash. Null puts the old handler back.
void reportHostFaults(const Memory *memory);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_MEMORY_MEMORY_H
