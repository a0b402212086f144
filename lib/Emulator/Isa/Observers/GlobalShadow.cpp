// What the waves of one dispatch have done to global memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/GlobalShadow.h"

using namespace llvm;
using namespace hsaco::emulator;

constexpr unsigned lineBytes = 64, pageBits = 16;
constexpr auto relaxed = std::memory_order_relaxed;

/// An access to some bytes of a line. The kind `Swap` stands for no access: it
/// marks the bytes that are flags.
struct GlobalShadow::Entry {
  uint64_t bytes;
  const Instruction *inst;
  uint64_t time : 48, wave : 5;
  /// Several waves have written this same value.
  uint64_t isRepeated : 1;
  Access kind;
  uint32_t group;
  uint32_t next;
};

struct GlobalShadow::Page {
  uint32_t &firstOf(uint64_t address) {
    return firsts[address / lineBytes % firsts.size()];
  }

  uint64_t number;
  /// Each line has a list of entries, and so have those that are free. 0 ends
  /// it.
  std::array<uint32_t, (1 << pageBits) / lineBytes> firsts{};
  uint32_t firstFree = 0;
  std::vector<Entry> entries{Entry{}};
};

struct GlobalShadow::Visitor::Request {
  const Instruction &inst;
  Access kind;
  bool isHandshake;
  unsigned wave;
  Waves acquaintances;
  Conflicts &conflicts;
  /// Set if a store turns out to go to a flag.
  mutable bool releases = false;
};

GlobalShadow::GlobalShadow() = default;
GlobalShadow::~GlobalShadow() = default;

GlobalShadow &GlobalShadow::of(const Dispatch &dispatch) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  if (!dispatch.globalShadow)
    dispatch.globalShadow = std::make_shared<GlobalShadow>();
  return *dispatch.globalShadow;
}

static uint32_t workgroupsAlong(const Dispatch &dispatch, unsigned dimension) {
  return divideCeil(uint64_t(dispatch.gridSize[dimension]),
                    dispatch.workgroupSize[dimension]);
}

std::array<uint32_t, 3> hsaco::emulator::workgroupIdOf(const Dispatch &dispatch,
                                                       uint32_t linearId) {
  uint32_t columns = workgroupsAlong(dispatch, 0),
           rows = workgroupsAlong(dispatch, 1);
  return {linearId % columns, linearId / columns % rows,
          linearId / columns / rows};
}

void GlobalShadow::Visitor::start(const Group &group, unsigned waves) {
  const Dispatch &dispatch = *group.dispatch;
  shadow = &GlobalShadow::of(dispatch);
  groupId = (group.id[2] * workgroupsAlong(dispatch, 1) + group.id[1]) *
                workgroupsAlong(dispatch, 0) +
            group.id[0];
  lastBarrier = lastAcquire = 0;
  hasRecords = false;
  std::fill_n(waveReleases.begin(), waves, 0);
  std::fill_n(waveAcquires.begin(), waves, 0);
  loads.clear();
}

void GlobalShadow::Visitor::passBarrier() {
  if (std::exchange(hasRecords, false))
    lastBarrier = ++shadow->clock;
  loads.clear();
}

static uint32_t stripeBit(uint64_t address, unsigned stripeCount) {
  return 1u << (address >> pageBits) % stripeCount;
}

void GlobalShadow::Visitor::lock(const MemoryAccess &access) {
  uint32_t wanted = heldStripes;
  auto want = [&](uint64_t address, uint64_t size, unsigned) {
    wanted |= stripeBit(address, stripeCount) |
              stripeBit(address + size - 1, stripeCount);
    return true;
  };
  if (access.hasOneHigh &&
      access.most - access.least < (1u << pageBits) - access.size)
    want(access.least, access.most - access.least + access.size, 0);
  else
    access.forEachRun(want);
  // Always in one order.
  unlock();
  forEachLane(wanted, [&](unsigned i) { shadow->stripes[i].mutex.lock(); });
  heldStripes = wanted;
}

GlobalShadow::Page &GlobalShadow::Visitor::pageAt(uint64_t address) {
  uint64_t number = address >> pageBits;
  Stripe &stripe = shadow->stripes[number % stripeCount];
  if (!stripe.recent || stripe.recent->number != number) {
    std::unique_ptr<Page> &page = stripe.pages[number];
    if (!page) {
      page.reset(new Page{number});
      // Most pages end up with an entry for each line.
      page->entries.reserve(page->firsts.size() + 16);
    }
    stripe.recent = page.get();
  }
  return *stripe.recent;
}

bool GlobalShadow::Visitor::isOrdered(const Entry &entry,
                                      const Request &request) const {
  uint64_t time = entry.time;
  if (entry.group != groupId)
    return lastAcquire > time &&
           shadow->lastRelease[entry.group % shadow->lastRelease.size()] > time;
  return entry.wave == request.wave || lastBarrier > time ||
         (request.acquaintances >> entry.wave & 1) ||
         (waveAcquires[request.wave] > time && waveReleases[entry.wave] > time);
}

void GlobalShadow::Visitor::release(uint32_t group, unsigned wave,
                                    uint64_t time) {
  std::atomic<uint64_t> &last =
      shadow->lastRelease[group % shadow->lastRelease.size()];
  for (uint64_t seen = last;
       seen < time && !last.compare_exchange_weak(seen, time);) {
  }
  if (group == groupId)
    waveReleases[wave] = std::max(waveReleases[wave], time);
}

void GlobalShadow::Visitor::recordLine(const Request &request, uint64_t address,
                                       uint64_t bytes) {
  Page &page = pageAt(address);
  uint32_t &first = page.firstOf(address);
  uint64_t now = shadow->clock.load(relaxed);
  Access kind = request.isHandshake ? Access::Swap : request.kind;

  // The marker of a line's flags takes its bytes from every other entry.
  uint64_t flags = 0, sharedOnce = 0, sharedTwice = 0;
  Entry *own = nullptr;
  for (uint32_t *link = &first; *link;) {
    Entry &entry = page.entries[*link];
    uint64_t common = entry.bytes & bytes;
    if (entry.kind == Access::Swap) {
      flags = entry.bytes;
    } else if (common && request.isHandshake) {
      // The write that this meets was a store to a flag, and so a release.
      if (entry.kind == Access::Write) {
        release(entry.group, entry.wave, entry.time + 1);
        ++shadow->clock;
      }
      entry.bytes &= ~common;
    } else if (common) {
      bool isEarlier = isOrdered(entry, request);
      bool isAlike = entry.kind == kind && kind != Access::Write;
      if (!isEarlier && !isAlike && !(entry.isRepeated && kind == Access::Read))
        request.conflicts.push_back(
            {address, common, entry.inst, entry.kind != Access::Read,
             Waves(1) << entry.wave,
             entry.group == groupId ? std::nullopt
                                    : std::optional(entry.group)});
      if (kind == Access::Write || (isAlike && isEarlier)) {
        entry.bytes &= ~common;
      } else if (isAlike) {
        sharedTwice |= sharedOnce & common;
        sharedOnce |= common;
      }
    }
    if (!entry.bytes) {
      page.firstFree =
          std::exchange(*link, std::exchange(entry.next, page.firstFree));
      continue;
    }
    if (entry.kind == kind &&
        (kind == Access::Swap ||
         (entry.inst == &request.inst && entry.group == groupId &&
          entry.wave == request.wave && entry.time == now)))
      own = &entry;
    link = &entry.next;
  }

  request.releases |= kind == Access::Write && (bytes & flags);
  // Any write conflicts with one of two unordered readers, so more add nothing.
  bytes &= ~flags & ~sharedTwice;
  if (own) {
    own->bytes |= bytes;
  } else if (bytes) {
    Entry entry{bytes, &request.inst, now,     request.wave,
                false, kind,          groupId, first};
    if (page.firstFree) {
      first = page.firstFree;
      page.firstFree = std::exchange(page.entries[first], entry).next;
    } else {
      first = page.entries.size();
      page.entries.push_back(entry);
    }
  }
}

void GlobalShadow::Visitor::excuseReadsOf(const Conflict &conflict) {
  Page &page = pageAt(conflict.address);
  for (uint32_t i = page.firstOf(conflict.address); i; i = page.entries[i].next)
    if (page.entries[i].kind == Access::Write &&
        (page.entries[i].bytes & conflict.bytes))
      page.entries[i].isRepeated = true;
}

bool GlobalShadow::Visitor::needsRecord(Group &group,
                                        const MemoryAccess &access,
                                        bool isHandshake) {
  bool mayBeWritten = isHandshake, isWritable = false;
  auto visit = [&](uint64_t address, uint64_t, unsigned) {
    const MemoryRegion *region = group.regions.find(address);
    if (!region || !region->writable)
      return true;
    isWritable = true;
    std::atomic<bool> &isWritten =
        shadow->isWritten[region->address * 0x9e3779b97f4a7c15 >> 54];
    bool wasWritten = isWritten.load(relaxed);
    if (!wasWritten && access.kind != Access::Read)
      isWritten.store(true, relaxed);
    mayBeWritten |= wasWritten || access.kind != Access::Read;
    return true;
  };
  // Usually the first allocation holds every lane.
  uint64_t least = Make_64(access.high[0], access.least);
  const MemoryRegion *region =
      access.hasOneHigh ? group.regions.find(least) : nullptr;
  if (region &&
      least + (access.most - access.least) - region->address < region->size)
    visit(least, 0, 0);
  else
    access.forEachRun(visit);
  if (mayBeWritten || !isWritable || shadow->readOnlyBudget.load(relaxed) <= 0)
    return mayBeWritten;
  shadow->readOnlyBudget.fetch_sub(
      access.isContiguous ? 4 : popcount(access.lanes), relaxed);
  return true;
}

void GlobalShadow::Visitor::record(Wave &wave, const Instruction &inst,
                                   const MemoryAccess &access, bool isHandshake,
                                   uint64_t when, Waves acquaintances,
                                   Conflicts &conflicts) {
  if (!needsRecord(*wave.group, access, isHandshake))
    return;
  hasRecords = true;
  if (access.kind == Access::Read && !isHandshake) {
    if (loads.isFull())
      loads.clear();
    loads.add(wave, inst, access, when);
  }
  lock(access);

  Request request{inst,    access.kind,   isHandshake,
                  wave.id, acquaintances, conflicts};
  auto recordRun = [&](uint64_t address, uint64_t size, unsigned) {
    for (uint64_t part; size; address += part, size -= part) {
      unsigned offset = address % lineBytes;
      part = std::min<uint64_t>(size, lineBytes - offset);
      recordLine(request, address - offset,
                 maskTrailingOnes<uint64_t>(part) << offset);
    }
    return true;
  };
  if (access.kind == Access::Atomic && inst.detail<MemoryDetails>().neutralByte)
    forEachLane(access.lanes, [&](unsigned lane) {
      uint64_t address = access.address(lane),
               bytes = touchedBytes(wave, inst, lane, access.size);
      recordLine(request, alignDown(address, lineBytes),
                 bytes << address % lineBytes);
    });
  else
    access.forEachRun(recordRun);

  if (access.kind >= Access::Atomic || request.releases ||
      (isHandshake && access.kind == Access::Write))
    release(groupId, wave.id, ++shadow->clock);
  if (inst.dst && (isHandshake || access.kind >= Access::Atomic))
    lastAcquire = waveAcquires[wave.id] = shadow->clock;
}
