// The GPU's address space: every allocation, and what lies near an address.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_MEMORY_MEMORY_H
#define HSACO_LIB_EMULATOR_HSA_MEMORY_MEMORY_H

#include "hsaco/Emulator/Isa/DeviceMemory.h"
#include "llvm/Support/Error.h"

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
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

struct Allocation {
  MemoryKind kind;
  uint64_t address = 0, size = 0;
  uint8_t *bytes = nullptr;
  /// Kernels cannot write this many bytes at the start.
  uint64_t readOnlyBytes = 0;
  bool gpuHasAccess = true;
  void *userData = nullptr;

  bool hasHostAddress() const { return kind <= MemoryKind::Internal; }
  bool holds(uint64_t start, uint64_t length = 1) const {
    return start - address < size && length <= size - (start - address);
  }
  uint8_t *bytesAt(uint64_t start) const { return bytes + (start - address); }
};

/// Device addresses come from one reserved range of the host's address space,
/// far apart and not soon reused, so that a stray access hits nothing.
class Memory final : public DeviceMemory {
public:
  /// Null if no address space can be reserved.
  static std::unique_ptr<Memory> create();
  ~Memory() override;

  /// How much the pools can hand out together, and how much of that is left.
  static uint64_t capacity();
  uint64_t available() const { return capacity() - pooledBytes; }

  /// Pool memory is poisoned, and Internal memory is zero. Returns 0 on
  /// failure.
  uint64_t allocate(MemoryKind kind, uint64_t size, bool gpuHasAccess = true);
  /// Gives a device address to bytes that the caller keeps. Returns 0 on
  /// failure.
  uint64_t mapCode(uint8_t *bytes, uint64_t size, uint64_t readOnlyBytes);
  uint64_t lock(void *host, uint64_t size);
  /// Undoes the newest `lock` of `host`, if there is one.
  void unlock(void *host);
  /// Removes the allocation that starts at `address`. When this returns, no
  /// kernel touches its bytes any more.
  void release(uint64_t address);

  std::optional<Allocation> allocationAt(uint64_t address) const;
  /// A lock whose host range holds `host`.
  std::optional<Allocation> lockAt(uint64_t host) const;
  void allowGpuAccess(uint64_t address);
  void setUserData(uint64_t address, void *data);

  std::optional<MemoryRegion> find(uint64_t address) const override;
  /// The bytes of a range that the GPU may use, or the `describe` of it.
  llvm::Expected<uint8_t *> translate(uint64_t address, uint64_t size,
                                      bool isWrite) const;
  /// Whether `address` is, or could be, one of ours.
  bool isReserved(uint64_t address) const { return address - base < length; }
  /// Says what is wrong with an access: "a 4-byte write reaches 4 bytes past a
  /// 400-byte buffer in device memory".
  std::string describe(uint64_t address, uint64_t size, bool isWrite) const;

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

  Memory(uint64_t base, uint64_t length);
  uint64_t insert(Allocation allocation, uint64_t pageOffset = 0);
  const Entry *entryAt(uint64_t address) const;
  void waitForReaders() const;
  std::string describeReserved(uint64_t address, uint64_t size,
                               bool isWrite) const;
  std::string describeForeign(uint64_t address) const;

  const uint64_t base, length;
  mutable std::shared_mutex mutex;
  std::map<uint64_t, Entry> live;
  /// The latest, oldest first.
  std::deque<Allocation> released;
  uint64_t cursor;
  std::atomic<uint64_t> pooledBytes{0};
  std::deque<ReaderState> readers;
  /// Taken before `mutex`.
  std::mutex locksMutex;
  /// One for each call of `lock`, by host address and then oldest first.
  std::multimap<void *, Lock> locks;
};

/// Makes a host access to `memory`'s device addresses end the process with a
/// report, not with a bare crash. Null ends that.
void reportHostFaults(const Memory *memory);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_MEMORY_MEMORY_H
