// The GPU's address space.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Memory.h"

#include "hsaco/Target/Error.h"
#include "llvm/ADT/iterator_range.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace hsaco::emulator::hsa {

constexpr uint64_t hugePageSize = 2 << 20;
constexpr size_t rememberedReleases = 4096;

/// Changes whenever an answer of `find` may have become wrong.
static std::atomic<uint64_t> mappingVersion{1};

void fillWords(void *bytes, uint32_t word, size_t count) {
  std::fill_n(static_cast<uint32_t *>(bytes), count, word);
}

static bool mapPages(uint64_t address, uint64_t size, int protection) {
  return mmap(pointerTo(address), size, protection,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
              0) != MAP_FAILED;
}

static bool isPooled(MemoryKind kind) {
  return kind < MemoryKind::Internal || kind == MemoryKind::Device;
}

std::unique_ptr<Memory> Memory::create(uint64_t deviceBytes) {
  // A limit on the address space only makes the gaps smaller.
  for (uint64_t length = 1ull << 42; length >= 1ull << 28; length /= 2) {
    void *base = mmap(nullptr, length, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base != MAP_FAILED)
      return std::unique_ptr<Memory>(new Memory(
          addressOf(base), length, deviceBytes ? deviceBytes : capacity()));
  }
  return nullptr;
}

Memory::Memory(uint64_t base, uint64_t length, uint64_t deviceLimit)
    : base(base), length(length), deviceLimit(deviceLimit),
      cursor(base + length / 64) {}

Memory::~Memory() {
  ++mappingVersion;
  for (auto &[address, entry] : live)
    if (entry.kind == MemoryKind::Device)
      std::free(entry.bytes);
  munmap(pointerTo(base), length);
}

uint64_t Memory::capacity() {
  // Poison touches every page, so more would wake the host's OOM killer.
  static const uint64_t bytes =
      sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE);
  return bytes;
}

uint64_t Memory::insert(Allocation allocation, uint64_t pageOffset) {
  if (allocation.size > length / 2)
    return 0;
  std::unique_lock guard(mutex);
  constexpr uint64_t leastGap = 16 * pageSize;
  uint64_t gap = std::max(leastGap, length >> (live.size() < 2048 ? 14 : 22));
  uint64_t alignment = std::min(gap, hugePageSize);
  uint64_t extent = alignTo(pageOffset + allocation.size + gap, alignment);

  bool wrapped = false;
  for (;;) {
    cursor = alignTo(cursor, alignment);
    if (cursor + extent > base + length) {
      if (std::exchange(wrapped, true))
        return 0;
      cursor = base + length / 64;
      continue;
    }
    auto after = live.lower_bound(cursor + extent);
    if (after == live.begin() || std::prev(after)->second.end <= cursor)
      break;
    cursor = std::prev(after)->second.end;
  }

  allocation.address = cursor + pageOffset;
  if (allocation.hasHostAddress()) {
    if (!mapPages(cursor, allocation.size, PROT_READ | PROT_WRITE))
      return 0;
    allocation.bytes = pointerTo<uint8_t>(cursor);
  }
  live.emplace(allocation.address, Entry{allocation, cursor, cursor + extent});
  if (allocation.kind == MemoryKind::Locked)
    locksBySize[Log2_64_Ceil(allocation.size)].emplace(
        addressOf(allocation.bytes), allocation.address);
  cursor += extent;
  return allocation.address;
}

uint64_t Memory::allocate(Allocation allocation) {
  MemoryKind kind = allocation.kind;
  uint64_t size = allocation.size;
  if (!isPooled(kind))
    return insert(allocation);
  if (size >
      (kind == MemoryKind::Device ? available(allocation.owner) : available()))
    return 0;

  bool isHuge = size >= 2 * hugePageSize;
  if (kind == MemoryKind::Device) {
    uint64_t alignment = isHuge ? hugePageSize : 256;
    allocation.bytes = static_cast<uint8_t *>(
        std::aligned_alloc(alignment, alignTo(size, alignment)));
    if (!allocation.bytes)
      return 0;
  }
  uint64_t address = insert(allocation);
  if (!address) {
    std::free(allocation.bytes);
    return 0;
  }
  pooledBytes += size;
  if (kind == MemoryKind::Device)
    deviceBytes[allocation.owner] += size;
  void *bytes = allocation.bytes ? allocation.bytes : pointerTo(address);
  if (isHuge)
    madvise(bytes, alignDown(size, hugePageSize), MADV_HUGEPAGE);
  fillWords(bytes, poisonWord, divideCeil(size, 4));
  return address;
}

uint64_t Memory::mapCode(uint8_t *bytes, uint64_t size, uint64_t readOnlyBytes,
                         unsigned gpu) {
  return insert(
      {MemoryKind::Code, 0, size, bytes, readOnlyBytes, onlyGpu(gpu), gpu});
}

bool Memory::isReadOnly(const void *host, uint64_t size) {
  // Linux 5.14's MADV_POPULATE_READ and _WRITE, which older headers lack. They
  // tell constant data from writable without reading /proc.
  constexpr int populateRead = 22, populateWrite = 23;
  uint64_t offset = addressOf(host) % pageSize;
  void *page = pointerTo(addressOf(host) - offset);
  return madvise(page, offset + size, populateWrite) != 0 &&
         madvise(page, offset + size, populateRead) == 0;
}

bool Memory::hasUnequalLock(const void *host, uint64_t size) {
  std::lock_guard guard(locksMutex);
  auto [first, end] = locks.equal_range(host);
  return std::any_of(first, end, [&, first = first](const auto &other) {
    return other.second.size != (size ? size : first->second.size);
  });
}

uint64_t Memory::lock(void *host, uint64_t size, GpuSet users,
                      bool isFineGrained) {
  uint64_t offset = addressOf(host) % pageSize;
  void *page = pointerTo(addressOf(host) - offset);
  if (size > capacity() || msync(page, offset + size, MS_ASYNC) != 0)
    return 0;
  std::lock_guard guard(locksMutex);
  // Unlocking names only the host address, so equal locks share one mapping.
  for (const auto &[start, other] : make_range(locks.equal_range(host)))
    if (other.size == size) {
      allowAccess(other.address, users);
      return locks.emplace(host, other)->second.address;
    }

  Allocation allocation{MemoryKind::Locked,
                        0,
                        size,
                        static_cast<uint8_t *>(host),
                        isReadOnly(host, size) ? size : 0,
                        users};
  allocation.isFineGrained = isFineGrained;
  uint64_t address = insert(allocation, offset);
  if (address)
    locks.emplace(host, Lock{address, size});
  return address;
}

void Memory::unlock(void *host) {
  std::unique_lock guard(locksMutex);
  auto [first, end] = locks.equal_range(host);
  if (first == end)
    return;
  auto newest = std::prev(end);
  uint64_t address = newest->second.address;
  bool isShared = std::any_of(first, newest, [&](const auto &other) {
    return other.second.address == address;
  });
  locks.erase(newest);
  guard.unlock();
  if (!isShared)
    release(address);
}

void Memory::release(uint64_t address) {
  std::unique_lock guard(mutex);
  auto found = live.find(address);
  if (found == live.end() || found->second.size == 0)
    return;
  Entry entry = found->second;
  // An empty entry keeps the range from being handed out until it is unmapped.
  found->second.size = 0;
  if (entry.kind == MemoryKind::Locked)
    locksBySize[Log2_64_Ceil(entry.size)].erase(
        {addressOf(entry.bytes), address});
  if (released.size() == rememberedReleases)
    released.pop_front();
  released.push_back(entry);
  ++mappingVersion;
  guard.unlock();

  waitForReaders();
  if (entry.hasHostAddress())
    mapPages(entry.start, entry.end - entry.start, PROT_NONE);
  else if (entry.kind == MemoryKind::Device)
    std::free(entry.bytes);
  if (isPooled(entry.kind))
    pooledBytes -= entry.size;
  if (entry.kind == MemoryKind::Device)
    deviceBytes[entry.owner] -= entry.size;
  guard.lock();
  live.erase(found);
}

Memory::Reader::Reader(Memory &memory) {
  std::unique_lock guard(memory.mutex);
  turns = &memory.readers.emplace_back().turns;
}

void Memory::waitForReaders() const {
  SmallVector<std::pair<const ReaderState *, uint64_t>> busy;
  {
    std::shared_lock guard(mutex);
    for (const ReaderState &reader : readers)
      if (uint64_t turns = reader.turns; turns % 2)
        busy.emplace_back(&reader, turns);
  }
  for (auto [reader, turns] : busy)
    while (reader->turns == turns)
      std::this_thread::sleep_for(std::chrono::microseconds(20));
}

const Memory::Entry *Memory::entryAt(uint64_t address) const {
  auto after = live.upper_bound(address);
  if (after == live.begin() || !std::prev(after)->second.holds(address))
    return nullptr;
  return &std::prev(after)->second;
}

std::optional<Allocation> Memory::allocationAt(uint64_t address) const {
  std::shared_lock guard(mutex);
  if (const Entry *entry = entryAt(address))
    return *entry;
  return std::nullopt;
}

std::optional<Allocation> Memory::lockAt(uint64_t host) const {
  std::shared_lock guard(mutex);
  for (const auto &[logarithm, starts] : reverse(locksBySize)) {
    uint64_t reach = std::min(host, uint64_t(1) << logarithm);
    for (auto [start, address] :
         make_range(starts.lower_bound({host - reach, 0}),
                    starts.lower_bound({host + 1, 0})))
      if (const Entry &entry = live.at(address); host - start < entry.size)
        return entry;
  }
  return std::nullopt;
}

void Memory::allowAccess(uint64_t address, GpuSet users) {
  std::unique_lock guard(mutex);
  if (auto found = live.find(address); found != live.end())
    found->second.users |= users;
}

void Memory::setUserData(uint64_t address, void *data) {
  std::unique_lock guard(mutex);
  if (auto found = live.find(address); found != live.end())
    found->second.userData = data;
}

std::optional<MemoryRegion> Memory::find(uint64_t address, unsigned gpu) const {
  // Every workgroup asks again, and the lock's cache line would keep short
  // workgroups from scaling.
  struct Cache {
    uint64_t version = 0;
    unsigned gpu = 0, next = 0;
    std::array<MemoryRegion, 16> regions;
  };
  static thread_local Cache threadCache;
  Cache &cache = threadCache;
  if (uint64_t version = mappingVersion;
      cache.version != version || cache.gpu != gpu)
    cache = Cache{version, gpu};
  for (const MemoryRegion &region : cache.regions)
    if (address - region.address < region.size)
      return region;

  std::optional<Allocation> found = allocationAt(address);
  if (!found || !found->allows(gpu))
    return std::nullopt;
  uint64_t split = found->readOnlyBytes;
  MemoryRegion region{found->address, split, found->bytes, false};
  if (address - found->address >= split)
    region = {found->address + split, found->size - split, found->bytes + split,
              true};
  cache.regions[cache.next++ % cache.regions.size()] = region;
  return region;
}

Expected<uint8_t *> Memory::translate(uint64_t address, uint64_t size,
                                      bool isWrite, GpuSet users) const {
  std::optional<Allocation> found = allocationAt(address);
  // The host may set a code object's constants, as it can through ROCr.
  if (found && found->holds(address, size) && !(users & ~found->users) &&
      !(isWrite && found->kind == MemoryKind::Locked && found->readOnlyBytes))
    return found->bytesAt(address);
  return makeError("{0}", describe(address, size, isWrite, users));
}

} // namespace hsaco::emulator::hsa
