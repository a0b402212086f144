// Allocation, copies and host registration.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>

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

Expected<void *> Memory::allocate(Pool pool, uint64_t size) {
  if (!size)
    return nullptr;
  Expected<void *> address = agent.allocate(pool, size);
  if (address) {
    std::lock_guard guard(mutex);
    allocations[toInteger(*address)] = {size, pool};
  }
  return address;
}

Error Memory::free(void *address) {
  if (!address)
    return Error::success();
  std::lock_guard guard(mutex);
  if (!allocations.erase(toInteger(address)))
    return makeError("cannot free {0}: it is not the start of a device "
                     "allocation, or it was freed before",
                     address);
  return agent.free(address);
}

bool Memory::isAllocated(uintptr_t address) const {
  std::lock_guard guard(mutex);
  return findHolder(allocations, address) != allocations.end();
}

Expected<Memory::Place> Memory::locate(const void *pointer, uint64_t size,
                                       StringRef role) const {
  uintptr_t address = toInteger(pointer);
  if (!address)
    return makeError("the {0} is a null pointer", role);
  std::lock_guard guard(mutex);
  if (auto found = findHolder(allocations, address);
      found != allocations.end()) {
    const auto &[start, allocation] = *found;
    if (size > allocation.size - (address - start))
      return makeError("the {0} is too small: {1} bytes at offset {2} run past "
                       "the end of a {3}-byte buffer",
                       role, size, address - start, allocation.size);
    return Place{toPointer(address), allocation.pool == Pool::Device};
  }
  if (findHolder(regions, address) == regions.end())
    for (const auto &[start, region] : regions)
      for (const Lock &lock : region.locks)
        if (address - lock.device < lock.size)
          return Place{toPointer(address - lock.device + lock.host), false};
  return Place{toPointer(address), false};
}

Error Memory::copy(void *to, const void *from, uint64_t size) {
  if (!size || to == from)
    return Error::success();
  Expected<Place> target = locate(to, size, "destination of a copy");
  if (!target)
    return target.takeError();
  Expected<Place> source = locate(from, size, "source of a copy");
  if (!source)
    return source.takeError();
  return agent.hsa.check(
      agent.hsa.hsa_memory_copy(target->address, source->address, size),
      "copy " + Twine(size) + " bytes");
}

Error Memory::fill(void *to, uint32_t value, unsigned width, uint64_t count) {
  if (!count)
    return Error::success();
  uint64_t size = SaturatingMultiply<uint64_t>(count, width);
  Expected<Place> place = locate(to, size, "destination of a memset");
  if (!place)
    return place.takeError();
  char *start = static_cast<char *>(place->address);
  if (!place->isOnDevice) {
    for (uint64_t offset = 0; offset < size; offset += width)
      std::memcpy(start + offset, &value, width);
    return Error::success();
  }

  // HSA fills aligned words; the bytes before and after them are copied.
  uint32_t word = width == 2 ? (value & 0xffff) * 0x10001 : value;
  uint64_t head = std::min<uint64_t>(-toInteger(start) % 4, size);
  uint64_t words = (size - head) / 4, tail = (size - head) % 4;
  uint32_t shifted = rotr(word, 8 * head);
  if (Error error = copy(start, &word, head))
    return error;
  if (Error error = copy(start + size - tail, &shifted, tail))
    return error;
  if (!words)
    return Error::success();
  return agent.hsa.check(
      agent.hsa.hsa_amd_memory_fill(start + head, shifted, words),
      "fill device memory");
}

Expected<Memory::Lock> Memory::lock(uintptr_t start, uintptr_t end) {
  hsa_agent_t gpu = agent.handle;
  void *device = nullptr;
  if (Error error = agent.hsa.check(
          agent.hsa.hsa_amd_memory_lock(toPointer(start), end - start, &gpu, 1,
                                        &device),
          "register " + Twine(end - start) + " bytes of host memory"))
    return error;
  return Lock{start, toInteger(device), end - start};
}

Error Memory::registerHost(void *address, uint64_t size) {
  uintptr_t start = toInteger(address), end = start + size;
  if (end < start)
    return makeError("cannot register {0} bytes at {1}", size, address);
  std::lock_guard guard(mutex);
  if (!size || findHolder(allocations, start) != allocations.end()) {
    ++idleRegistrations[start];
    return Error::success();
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
      return Error::success();
    }
  }

  Expected<Lock> covering = lock(low, high);
  if (!covering && first != last) {
    // Programs free memory without unregistering it, so the older ranges may
    // be gone. They are dropped, and the new one is locked alone.
    consumeError(covering.takeError());
    low = start;
    high = end;
    covering = lock(low, high);
  }
  if (!covering)
    return covering.takeError();

  Region merged{high - low};
  for (auto &[oldStart, old] : make_range(first, last)) {
    append_range(merged.locks, old.locks);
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
  return Error::success();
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

  Error errors = Error::success();
  for (const Lock &lock : reverse(found->second.locks))
    errors = joinErrors(
        std::move(errors),
        agent.hsa.check(agent.hsa.hsa_amd_memory_unlock(toPointer(lock.host)),
                        "unregister host memory"));
  regions.erase(found);
  return errors;
}

std::optional<uintptr_t> Memory::toDevice(uintptr_t address) const {
  std::lock_guard guard(mutex);
  auto found = findRange(regions, address);
  // What lies just past a region may be an allocation, which needs no change.
  if (found == regions.end() ||
      findHolder(allocations, address) != allocations.end())
    return std::nullopt;
  return found->second.locks.back().device + (address - found->first);
}
