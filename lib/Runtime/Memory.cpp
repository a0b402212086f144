// Allocation, host registration, and finding where an address lies.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

static uintptr_t toInteger(const void *address) {
  return reinterpret_cast<uintptr_t>(address);
}

static void *toPointer(uintptr_t address) {
  return reinterpret_cast<void *>(address);
}

/// The entry that holds `address` or ends at it, or `ranges.end()`.
template <typename Ranges>
static auto findRange(Ranges &ranges, uintptr_t address) {
  auto found = ranges.upper_bound(address);
  if (found == ranges.begin())
    return ranges.end();
  --found;
  return address - found->first <= found->second.size ? found : ranges.end();
}

/// The entry that holds the byte at `address`, or `ranges.end()`.
template <typename Ranges>
static auto findHolder(Ranges &ranges, uintptr_t address) {
  auto found = findRange(ranges, address);
  bool holds =
      found != ranges.end() && address - found->first < found->second.size;
  return holds ? found : ranges.end();
}

/// Takes one from the count of `address`, if it has any.
static bool release(std::map<uintptr_t, uint64_t> &counts, uintptr_t address) {
  auto found = counts.find(address);
  if (found == counts.end())
    return false;
  if (--found->second == 0)
    counts.erase(found);
  return true;
}

static uint64_t pageBytes() {
  static const uint64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

static std::vector<hsa_agent_t> handlesOf(ArrayRef<Agent> agents) {
  std::vector<hsa_agent_t> handles;
  for (const Agent &agent : agents)
    handles.push_back(agent.handle);
  return handles;
}

Memory::Memory(ArrayRef<Agent> agents)
    : gpus(handlesOf(agents)), agents(agents), hsa(agents.front().hsa) {}

Expected<void *> Memory::allocate(const Agent &owner, Pool pool,
                                  uint64_t size) {
  if (!size)
    return nullptr;
  Expected<void *> address = owner.allocate(pool, size, gpus);
  if (address) {
    bool isOnHost = owner.isOnHost(pool);
    std::lock_guard guard(mutex);
    allocations[toInteger(*address)] = {size, &owner, isOnHost, isOnHost};
  }
  return address;
}

Expected<Memory::Allocation> Memory::beginFree(void *address) {
  std::lock_guard guard(mutex);
  auto found = allocations.find(toInteger(address));
  if (found == allocations.end() ||
      std::exchange(found->second.isBeingFreed, true))
    return makeError("cannot free {0}: it is not the start of a device "
                     "allocation, or it was freed before",
                     address);
  return found->second;
}

Error Memory::finishFree(void *address) {
  std::lock_guard guard(mutex);
  auto entry = allocations.extract(toInteger(address));
  return entry ? entry.mapped().owner->free(address) : Error::success();
}

bool Memory::isBeingFreed(uintptr_t address) const {
  std::lock_guard guard(mutex);
  auto found = findHolder(allocations, address);
  return found != allocations.end() && found->second.isBeingFreed;
}

void Memory::freeAllOf(const Agent &owner) {
  std::lock_guard guard(mutex);
  for (auto &[start, allocation] : make_early_inc_range(allocations)) {
    if (allocation.owner != &owner || allocation.isBeingFreed)
      continue;
    consumeError(owner.free(toPointer(start)));
    allocations.erase(uintptr_t(start));
  }
}

/// Gives `guest` access to an allocation, if the machine allows it.
bool Memory::admit(uintptr_t start, Allocation &allocation,
                   const Agent &guest) {
  if (allocation.isOnHost || allocation.owner == &guest ||
      is_contained(allocation.guests, &guest))
    return true;
  // Each call replaces the list of the one before.
  SmallVector<hsa_agent_t> users = {allocation.owner->handle, guest.handle};
  for (const Agent *other : allocation.guests)
    users.push_back(other->handle);
  if (!guest.canReach(*allocation.owner) ||
      hsa.hsa_amd_agents_allow_access(users.size(), users.data(), nullptr,
                                      toPointer(start)))
    return false;
  allocation.guests.push_back(&guest);
  allocation.isShared = true;
  return true;
}

bool Memory::connect(const Place &first, const Place &second) {
  if (first.gpu->handle == second.gpu->handle)
    return true;
  std::lock_guard guard(mutex);
  auto a = findHolder(allocations, toInteger(first.device)),
       b = findHolder(allocations, toInteger(second.device));
  return a != allocations.end() && b != allocations.end() &&
         admit(a->first, a->second, *b->second.owner) &&
         admit(b->first, b->second, *a->second.owner);
}

static Error checkFits(uint64_t offset, uint64_t size, uint64_t bufferBytes,
                       StringRef role) {
  if (offset <= bufferBytes && size <= bufferBytes - offset)
    return Error::success();
  return makeError("the {0} is too small: {1} bytes at offset {2} run past the "
                   "end of a {3}-byte buffer",
                   role, size, offset, bufferBytes);
}

/// Another client of the library, such as HIP, may have allocated it.
Expected<Place> Memory::locateForeign(uintptr_t address, uint64_t size,
                                      StringRef role) const {
  char *pointer = static_cast<char *>(toPointer(address));
  hsa_amd_pointer_info_t info{};
  info.size = sizeof(info);
  if (hsa.hsa_amd_pointer_info(pointer, &info, nullptr, nullptr, nullptr) ||
      info.type == HSA_EXT_POINTER_TYPE_UNKNOWN)
    return Place{pointer, nullptr, std::nullopt, /*isPageable=*/true};

  auto onHost = [](char *host) {
    return Place{host, nullptr, std::nullopt, /*isPageable=*/false,
                 /*isForeign=*/true};
  };
  uint64_t offset = address - toInteger(info.agentBaseAddress);
  if (info.type == HSA_EXT_POINTER_TYPE_LOCKED)
    return onHost(offset < info.sizeInBytes
                      ? static_cast<char *>(info.hostBaseAddress) + offset
                      : pointer);
  if (Error error = checkFits(offset, size, info.sizeInBytes, role))
    return error;
  hsa_device_type_t type = HSA_DEVICE_TYPE_GPU;
  hsa.hsa_agent_get_info(info.agentOwner, HSA_AGENT_INFO_DEVICE, &type);
  if (type == HSA_DEVICE_TYPE_CPU)
    return onHost(pointer);
  return Place{nullptr, pointer, info.agentOwner};
}

Expected<Place> Memory::locate(const void *pointer, uint64_t size,
                               const Agent &user, StringRef role) {
  auto at = [](uintptr_t address) {
    return static_cast<char *>(toPointer(address));
  };
  uintptr_t address = toInteger(pointer);
  if (!address)
    return makeError("the {0} is a null pointer", role);
  std::lock_guard guard(mutex);
  if (auto found = findHolder(allocations, address);
      found != allocations.end()) {
    auto &[start, allocation] = *found;
    if (allocation.isBeingFreed)
      return makeError("the {0} is in a {1}-byte buffer that was already freed",
                       role, allocation.size);
    if (Error error = checkFits(address - start, size, allocation.size, role))
      return error;
    allocation.isShared |= allocation.owner != &user;
    if (allocation.isOnHost)
      return Place{at(address), at(address)};
    return Place{nullptr, at(address), allocation.owner->handle};
  }

  auto region = findHolder(regions, address);
  if (region == regions.end()) {
    auto lock = findHolder(locksByDeviceAddress, address);
    if (lock == locksByDeviceAddress.end()) {
      Expected<Place> place = locateForeign(address, size, role);
      if (auto next = regions.upper_bound(address);
          place && next != regions.end() && next->first - address < size)
        place->isPageable = false;
      return place;
    }
    address += lock->second.host - lock->first;
    region = findHolder(regions, address);
  }
  if (region == regions.end() ||
      size > region->second.size - (address - region->first))
    return Place{at(address)};
  const Lock &lock = region->second.locks.back();
  return Place{at(address), at(lock.device + (address - lock.host))};
}

Expected<Memory::Lock> Memory::pin(const Agent &agent, uintptr_t start,
                                   uintptr_t end) {
  // Fine-grained, so that neither side needs a fence to see the other's writes.
  void *device = nullptr;
  if (Error error =
          hsa.check(hsa.hsa_amd_memory_lock_to_pool(
                        toPointer(start), end - start,
                        const_cast<hsa_agent_t *>(gpus.data()), gpus.size(),
                        agent.pool(Pool::Shared), 0, &device),
                    "register " + Twine(end - start) + " bytes of host memory"))
    return error;
  lockStarts.insert(start);
  return Lock{start, toInteger(device), end - start};
}

/// Linux 5.14 and later can tell without a signal.
static bool isReadOnly(uintptr_t start, uintptr_t end) {
  constexpr int populateRead = 22, populateWrite = 23;
  uintptr_t page = alignDown(start, pageBytes());
  return madvise(toPointer(page), 1, populateWrite) != 0 &&
         madvise(toPointer(page), end - page, populateRead) == 0;
}

Expected<Memory::Lock> Memory::lock(const Agent &agent, uintptr_t start,
                                    uintptr_t end) {
  Expected<Lock> lock = pin(agent, start, end);
  // Without SVM the driver pins only writable memory.
  if (!lock && isReadOnly(start, end)) {
    consumeError(lock.takeError());
    // The copy is aligned as the original is.
    uint64_t offset = start % pageBytes();
    Expected<void *> copy =
        agent.allocate(Pool::Shared, offset + end - start, gpus);
    if (!copy)
      return copy.takeError();
    uintptr_t device = toInteger(*copy) + offset;
    std::memcpy(toPointer(device), toPointer(start), end - start);
    lock = Lock{start, device, end - start, /*isCopy=*/true};
  }
  if (lock)
    locksByDeviceAddress[lock->device] = *lock;
  return lock;
}

Error Memory::unlock(const Lock &lock) {
  locksByDeviceAddress.erase(lock.device);
  if (lock.isCopy)
    return agents.front().free(toPointer(alignDown(lock.device, pageBytes())));
  lockStarts.erase(lockStarts.find(lock.host));
  return hsa.call(
      [&] { return hsa.hsa_amd_memory_unlock(toPointer(lock.host)); },
      "unregister host memory");
}

Error Memory::unlockAll(const Region &region) {
  Error errors = Error::success();
  for (const Lock &lock : reverse(region.locks))
    errors = joinErrors(std::move(errors), unlock(lock));
  return errors;
}

/// Unlocking names only the start, so without SVM two locks with one start can
/// never be undone. One may as well start earlier in the same page.
uintptr_t Memory::unusedLockStart(uintptr_t start) const {
  while (lockStarts.count(start) && start % pageBytes())
    --start;
  return start;
}

Expected<bool> Memory::withPinned(const Agent &agent, char *host, uint64_t size,
                                  function_ref<Error(char *)> use) {
  std::unique_lock guard(mutex);
  if (lockStarts.count(toInteger(host)))
    return false;
  std::optional<Lock> lock =
      expectedToOptional(pin(agent, toInteger(host), toInteger(host) + size));
  if (!lock)
    return false;
  guard.unlock();
  Error error = use(static_cast<char *>(toPointer(lock->device)));
  guard.lock();
  if (Error errors = joinErrors(std::move(error), unlock(*lock)))
    return errors;
  return true;
}

Expected<bool> Memory::registerHost(const Agent &agent, void *address,
                                    uint64_t size, bool isIdle) {
  uintptr_t start = toInteger(address), end = start + size;
  if (end < start)
    return makeError("cannot register {0} bytes at {1}", size, address);
  std::lock_guard guard(mutex);
  if (!size || findHolder(allocations, start) != allocations.end()) {
    ++idleRegistrations[start];
    return true;
  }

  auto first = findHolder(regions, start);
  if (first == regions.end())
    first = regions.upper_bound(start);
  auto last = regions.lower_bound(end);
  uintptr_t low = start, high = end;
  if (first != last) {
    low = std::min(low, first->first);
    high =
        std::max(high, std::prev(last)->first + std::prev(last)->second.size);
    if (low == first->first && high - low == first->second.size) {
      ++first->second.registrations[start];
      return true;
    }
  }

  if (uintptr_t taken = unusedLockStart(low);
      lockStarts.count(taken) && first != last && !first->second.isExposed) {
    if (!isIdle)
      return false;
    // A lock that starts with its page has to make way.
    if (Error error = unlockAll(first->second))
      return error;
    first->second.locks.clear();
  }

  Expected<Lock> covering = lock(agent, unusedLockStart(low), high);
  if (!covering && first != last) {
    // Programs free memory without unregistering it, so the older ranges may
    // be gone. They are dropped, and the new one is locked alone.
    consumeError(covering.takeError());
    low = start;
    high = end;
    covering = lock(agent, unusedLockStart(low), high);
  }
  if (!covering) {
    if (first != last && first->second.locks.empty())
      regions.erase(first);
    return covering.takeError();
  }

  Region merged{high - low};
  for (auto &[oldStart, old] : make_range(first, last)) {
    append_range(merged.locks, old.locks);
    merged.isExposed |= old.isExposed;
    merged.registrations.merge(old.registrations);
  }
  merged.registrations.erase(merged.registrations.begin(),
                             merged.registrations.lower_bound(low));
  merged.registrations.erase(merged.registrations.lower_bound(high),
                             merged.registrations.end());
  merged.locks.push_back(*covering);
  ++merged.registrations[start];
  regions.erase(first, last);
  regions.emplace(low, std::move(merged));
  return true;
}

Error Memory::unregisterHost(void *address) {
  uintptr_t start = toInteger(address);
  std::lock_guard guard(mutex);
  if (release(idleRegistrations, start))
    return Error::success();
  auto found = findHolder(regions, start);
  if (found == regions.end() || !release(found->second.registrations, start))
    return makeError("cannot unregister the host memory at {0}: it is not "
                     "registered",
                     address);
  if (!found->second.registrations.empty())
    return Error::success();
  return unlockAll(regions.extract(found).mapped());
}

void Memory::unregisterAll() {
  std::lock_guard guard(mutex);
  for (const auto &[start, region] : std::exchange(regions, {}))
    consumeError(unlockAll(region));
}

uintptr_t Memory::toKernelArgument(uintptr_t address, const Agent &user) {
  std::lock_guard guard(mutex);
  auto region = findRange(regions, address);
  if (region == regions.end() && agents.size() == 1)
    return address;
  // What lies just past a region may be an allocation, which needs no change.
  if (auto found = findHolder(allocations, address);
      found != allocations.end()) {
    admit(found->first, found->second, user);
    return address;
  }
  if (region == regions.end())
    return address;
  const Lock &lock = region->second.locks.back();
  return lock.device + (address - lock.host);
}

std::optional<uintptr_t> Memory::exposeDeviceAddress(uintptr_t address) {
  std::lock_guard guard(mutex);
  if (findHolder(allocations, address) != allocations.end())
    return address;
  auto region = findRange(regions, address);
  if (region == regions.end())
    return std::nullopt;
  region->second.isExposed = true;
  const Lock &lock = region->second.locks.back();
  return lock.device + (address - lock.host);
}
