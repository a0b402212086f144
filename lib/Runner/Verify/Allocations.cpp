// Knows the memory that kernels may use, and which of it was never written.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Allocations.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

/// A larger allocation counts as written, and is not filled.
constexpr uint64_t maxTrackedBytes = 1 << 30;
constexpr size_t maxLeaks = 256;

static uint64_t patternWord(uint64_t address) {
  uint64_t mixed = (address / 8 + 1) * 0x9e3779b97f4a7c15;
  return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
}

static char patternAt(uint64_t address) {
  return patternWord(address) >> 8 * (address % 8);
}

Allocations::Allocation *Allocations::find(uint64_t address) {
  auto after = allocated.upper_bound(address);
  if (after == allocated.begin() ||
      address >= std::prev(after)->second.range.end)
    return nullptr;
  return &std::prev(after)->second;
}

void Allocations::fill(Range range) {
  constexpr uint64_t pieceBytes = 1 << 20;
  std::vector<char> piece;
  for (uint64_t start = range.begin; start < range.end; start += pieceBytes) {
    piece.resize(std::min(pieceBytes, range.end - start));
    for (auto [offset, byte] : enumerate(piece))
      byte = patternAt(start + offset);
    copy(reinterpret_cast<void *>(start), piece.data(), piece.size());
  }
}

void Allocations::add(Range range, Kind kind, bool isNew) {
  std::lock_guard lock(mutex);
  if (kind == Kind::Registered)
    return (void)registered.emplace(range.begin, range.end);
  if (!range.size())
    return;
  Allocation &allocation = allocated[range.begin] = {range, kind};
  if (isNew && range.size() <= maxTrackedBytes) {
    allocation.isUnwritten.resize(range.size(), true);
    fill(range);
  }
}

void Allocations::remove(uint64_t address, Kind kind) {
  std::lock_guard lock(mutex);
  if (kind != Kind::Registered)
    allocated.erase(address);
  else if (auto [first, end] = registered.equal_range(address); first != end)
    registered.erase(std::prev(end));
}

void Allocations::noteWritten(Range range) {
  std::lock_guard lock(mutex);
  Allocation *allocation = find(range.begin);
  if (!allocation || allocation->isUnwritten.empty())
    return;
  uint64_t start = allocation->range.begin;
  range.end = std::clamp(range.end, range.begin, allocation->range.end);
  allocation->isUnwritten.reset(range.begin - start, range.end - start);
  auto &leaks = allocation->leaks;
  leaks.erase(leaks.lower_bound(range.begin), leaks.lower_bound(range.end));
  if (range.size() == allocation->range.size())
    allocation->isUnwritten.clear();
}

void Allocations::noteAllWritten() {
  std::lock_guard lock(mutex);
  for (auto &[address, allocation] : allocated)
    noteWritten(allocation.range);
}

/// Keeps the first that is an error, or else the first.
static void keepWorse(std::optional<Allocations::Leak> &worst,
                      function_ref<Allocations::Leak()> make, bool isCopy) {
  if (!worst || (worst->isCopy && !isCopy))
    worst = make();
}

std::optional<Allocations::Leak>
Allocations::noteStored(const reference::Execution &execution) {
  std::lock_guard lock(mutex);
  std::optional<Leak> worst;
  execution.forEachStored([&](const reference::Execution::Stored &stored) {
    noteWritten(stored.range);
    if (!stored.isUnwritten)
      return;
    auto make = [&] { return Leak{stored.describe(), stored.isCopy}; };
    Allocation *allocation = find(stored.range.begin);
    if (!allocation || allocation->kind != Kind::DeviceOnly)
      keepWorse(worst, make, stored.isCopy);
    if (!allocation || allocation->range.size() > maxTrackedBytes)
      return;
    // The bytes may hold anything, so they may as well hold the pattern.
    fill(stored.range);
    uint64_t start = allocation->range.begin;
    allocation->isUnwritten.resize(allocation->range.size());
    allocation->isUnwritten.set(stored.range.begin - start,
                                stored.range.end - start);
    if (allocation->kind == Kind::DeviceOnly &&
        allocation->leaks.size() < maxLeaks)
      allocation->leaks.emplace(stored.range.begin, make());
  });
  return worst;
}

std::optional<Allocations::Leak> Allocations::noteCopied(uint64_t to,
                                                         Range from) {
  std::lock_guard lock(mutex);
  std::optional<Leak> worst;
  Allocation *source = find(from.begin), *target = find(to);
  if (source && (!target || target->kind != Kind::DeviceOnly))
    for (auto &[address, leak] : source->leaks) {
      if (address < from.begin || address >= from.end)
        continue;
      // Something that is not watched may have written it since.
      char byte = 0;
      read(address, byte);
      if (byte == patternAt(address))
        keepWorse(worst, [&leak = leak] { return leak; }, leak.isCopy);
    }
  noteWritten({to, to + from.size()});
  return worst;
}

std::optional<Allocations::Range> Allocations::allocationAt(uint64_t address) {
  std::lock_guard lock(mutex);
  if (Allocation *allocation = find(address))
    return allocation->range;
  Range joined;
  for (auto [begin, end] : registered) {
    if (begin >= joined.end && address < joined.end)
      break;
    joined = {begin < joined.end ? joined.begin : begin,
              std::max(joined.end, end)};
  }
  if (joined.begin <= address && address < joined.end)
    return joined;
  return std::nullopt;
}

void Allocations::read(uint64_t address, MutableArrayRef<char> to) {
  bool isHosts = false;
  {
    std::lock_guard lock(mutex);
    Allocation *allocation = find(address);
    isHosts = allocation ? allocation->kind == Kind::HostShared
                         : allocationAt(address).has_value();
  }
  const auto *from = reinterpret_cast<const void *>(address);
  if (isHosts)
    std::memcpy(to.data(), from, to.size());
  else
    copy(to.data(), from, to.size());
}

BitVector Allocations::findUnwritten(uint64_t address, ArrayRef<char> contents,
                                     unsigned elementBytes) {
  std::lock_guard lock(mutex);
  BitVector found;
  Allocation *allocation = find(address);
  if (!allocation || allocation->isUnwritten.empty())
    return found;
  // One byte that the host wrote would match the pattern too often.
  if (allocation->kind == Kind::HostShared && elementBytes < 4)
    return found;
  const BitVector &isUnwritten = allocation->isUnwritten;
  uint64_t skipped = address - allocation->range.begin;
  uint64_t size = std::min(contents.size(), allocation->range.end - address);
  if (isUnwritten.find_first_in(skipped, skipped + size) < 0)
    return found;
  auto isIntact = [&](uint64_t begin, uint64_t end) {
    for (uint64_t i = begin; i < std::min(end, size); ++i)
      if (isUnwritten[skipped + i] && contents[i] != patternAt(address + i))
        return false;
    return true;
  };
  // Four bytes are trusted on their own only at the ends, which are few.
  for (uint64_t begin = 0; begin < size; begin += 4) {
    uint64_t at = skipped + begin;
    if (!isIntact(begin, begin + 4) ||
        !(at == 0 || at + 4 >= allocation->range.size() ||
          (begin && isIntact(begin - 4, begin)) ||
          (begin + 4 < size && isIntact(begin + 4, begin + 8))))
      continue;
    found.resize(contents.size());
    for (uint64_t i = begin; i < std::min(begin + 4, size); ++i)
      found[i] = isUnwritten[skipped + i];
  }
  return found;
}
