// What the pattern of a wave's addresses costs in LDS and in global memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/AccessCost.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator;

/// The passes of the lanes in `phase`. Aligned accesses of several words
/// collide in all or none, so `unit` words count as one and `slots` is the
/// banks over that.
static unsigned passesOf(const MemoryAccess &access, uint64_t phase,
                         unsigned log2Unit, unsigned slots) {
  // Each slot chains the distinct units that are wanted of it.
  constexpr unsigned mostUnits = 2 * maxLanes;
  uint8_t newest[64] = {}, older[mostUnits + 1];
  uint32_t units[mostUnits + 1];
  unsigned count = 0, passes = 1;
  bool sharesWords = access.kind < Access::Atomic;
  forEachLane(phase, [&](unsigned lane) {
    uint64_t address = access.low[lane];
    for (uint32_t unit = address >> log2Unit,
                  last = (address + access.size - 1) >> log2Unit;
         unit <= last; ++unit) {
      uint8_t &head = newest[unit & (slots - 1)];
      unsigned other = head, depth = 1;
      for (; other && !(sharesWords && units[other] == unit);
           other = older[other])
        ++depth;
      if (other)
        continue;
      units[++count] = unit;
      older[count] = std::exchange(head, count);
      passes = std::max(passes, depth);
    }
  });
  return passes;
}

static unsigned bankConflicts(const ChipTraits &traits,
                              const MemoryAccess &access) {
  unsigned size = access.size, width = PowerOf2Ceil(std::max(size, 4u));
  bool isLoad = access.kind == Access::Read;
  if ((access.least == access.most && access.kind < Access::Atomic) ||
      (access.isContiguous && size == width && access.least % 4 == 0))
    return 0;

  // Only loads of whole powers of two use more than 32 banks.
  unsigned banks = isLoad && size != 12 ? traits.ldsBanks : 32;
  SmallVector<uint64_t, 8> phases;
  if (isLoad && width == 16 && traits.interleavesWideLdsLoads) {
    static constexpr uint32_t of64Banks[] = {0x0ff0f00f, 0xf00f0ff0},
                              of32Banks[] = {0x00f0000f, 0x000f00f0, 0xf0000f00,
                                             0x0f00f000};
    for (uint64_t phase :
         banks == 64 ? ArrayRef(of64Banks) : ArrayRef(of32Banks))
      phases.append({phase, phase << 32});
  } else {
    for (unsigned first = 0, lanes = 4 * banks / width; first < maxLanes;
         first += lanes)
      phases.push_back(allLanes(lanes) << first);
  }

  uint32_t lowBits = 0;
  forEachLane(access.lanes,
              [&](unsigned lane) { lowBits |= access.low[lane]; });
  unsigned log2Unit = lowBits % width ? 2 : Log2_32(width), conflicts = 0;

  for (uint64_t phase : phases)
    if (uint64_t lanes = phase & access.lanes)
      conflicts += passesOf(access, lanes, log2Unit, 4 * banks >> log2Unit) - 1;
  return conflicts;
}

AccessCost hsaco::emulator::costOf(const ChipTraits &traits,
                                   const MemoryAccess &access) {
  if (access.space == Space::Lds)
    return {bankConflicts(traits, access)};

  SmallVector<std::pair<uint64_t, uint64_t>, maxLanes> runs;
  access.forEachRun([&](uint64_t address, uint64_t size, unsigned) {
    runs.push_back({address, address + size});
    return true;
  });
  if (!is_sorted(runs))
    sort(runs);
  AccessCost cost;
  uint64_t usedEnd = 0, fetchedEnd = 0, inLine = traits.cacheLineBytes - 1;
  auto extend = [](uint64_t &covered, uint64_t start, uint64_t end) {
    start = std::max(start, covered);
    covered = std::max(covered, end);
    return covered - start;
  };
  for (auto [start, end] : runs) {
    cost.usedBytes += extend(usedEnd, start, end);
    cost.fetchedBytes +=
        extend(fetchedEnd, start & ~inLine, (end + inLine) & ~inLine);
  }
  return cost;
}
