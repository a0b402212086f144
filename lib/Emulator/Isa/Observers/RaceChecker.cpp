// Finds accesses of different waves to the same memory that nothing orders.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/RaceChecker.h"
#include "Observers/Polling.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco::emulator;

void RaceChecker::startWorkgroup(Group &group, MutableArrayRef<Wave> waves) {
  lds.start(group.ldsBytes, waves.size());
  global.start(group, waves.size());
  uses.resize(std::max(uses.size(), waves.size()));
  for (const Wave &wave : waves)
    uses[wave.id].reset();
  transfers.clear();
}

void RaceChecker::passBarrier() {
  lds.passBarrier();
  global.passBarrier();
  for (Transfer &transfer : transfers)
    transfer.crossedBarrier = true;
}

/// Which of the `size` bytes at `address` are in `conflict`, as bits.
static uint64_t bytesIn(const Conflict &conflict, uint32_t address,
                        unsigned size) {
  int32_t distance = address - Lo_32(conflict.address);
  if (distance <= -64 || distance >= 64)
    return 0;
  return (distance < 0 ? conflict.bytes << -distance
                       : conflict.bytes >> distance) &
         maskTrailingOnes<uint64_t>(size);
}

/// Adds to `load` the lanes and registers that got some of the bytes in
/// `conflict`.
static void addDoubts(SuspectLoad &load, const Conflict &conflict,
                      const uint32_t *addresses, uint64_t lanes,
                      unsigned size) {
  forEachLane(lanes, [&](unsigned lane) {
    forEachLane(bytesIn(conflict, addresses[lane], size), [&](unsigned byte) {
      load.lanes |= uint64_t(1) << lane;
      load.words |= 1u << byte / 4;
    });
  });
  if (load.lanes && !load.lane && load.inst->counter != Counter::ScalarMemory)
    load.lane = countr_zero(load.lanes);
}

/// For the wave that meets `conflict`.
static Fault describeRace(const Wave &wave, Space space, bool writes,
                          unsigned size, const Conflict &conflict) {
  uint64_t address = conflict.address + countr_zero(conflict.bytes);
  StringRef verb = writes ? "writes" : "reads",
            otherVerb = conflict.otherWrote ? "wrote" : "read";
  unsigned otherWave = countr_zero(conflict.otherWaves);
  Fault fault{space == Space::Lds ? Fault::Kind::LdsRace
                                  : Fault::Kind::GlobalRace,
              "",
              address,
              size,
              writes,
              conflict.other->pc};
  if (space == Space::Lds) {
    fault.detail =
        formatv("race on workgroup memory (LDS): wave {0} {1} offset {2}, "
                "which wave {3} {4} with no barrier in between",
                wave.id, verb, address, otherWave, otherVerb);
    return fault;
  }
  const MemoryRegion *region = wave.group->regions.find(address);
  fault.detail =
      formatv("race on global memory: wave {0} {1} offset {2} of a buffer of "
              "{3} bytes, which ",
              wave.id, verb, region ? address - region->address : address,
              region ? region->size : 0);
  if (conflict.otherGroup) {
    auto [x, y, z] = workgroupIdOf(*wave.group->dispatch, *conflict.otherGroup);
    fault.detail += formatv(
        "workgroup ({0}, {1}, {2}) {3} with no atomic or flag in between", x, y,
        z, otherVerb);
  } else {
    fault.detail += formatv("wave {0} {1} with no barrier in between",
                            otherWave, otherVerb);
  }
  return fault;
}

/// Returns false.
static bool raise(Wave &wave, const SuspectLoad &access) {
  wave.fail(*access.inst, access.fault.kind, "", access.lane);
  wave.group->fault = access.fault;
  return false;
}

bool RaceChecker::judgeLoad(Wave &wave, const Instruction &inst,
                            const MemoryAccess &access) {
  SuspectLoad load{
      &inst, 0, 0,
      describeRace(wave, access.space, false, access.size, conflicts.front())};
  for (const Conflict &conflict : conflicts)
    addDoubts(load, conflict, access.low, access.lanes, access.size);
  UseTracker &tracker = uses[wave.id];
  return !tracker.suspect(load, tracker.now()) || raise(wave, load);
}

/// Whether a store gives one of the bytes in `conflict` another value.
static bool changesMemory(Wave &wave, const Instruction &inst,
                          const MemoryAccess &access,
                          const Conflict &conflict) {
  const Operand &data = inst.src[slot::data];
  if (access.kind != Access::Write || !data)
    return true;
  bool changes = false;
  forEachLane(access.lanes, [&](unsigned lane) {
    forEachLane(
        bytesIn(conflict, access.low[lane], access.size), [&](unsigned byte) {
          uint64_t address = access.address(lane) + byte;
          const MemoryRegion *region = access.space == Space::Lds
                                           ? nullptr
                                           : wave.group->regions.find(address);
          // An address outside every allocation has its own report.
          if (!region && access.space != Space::Lds)
            return;
          uint8_t old = region ? region->bytes[address - region->address]
                               : wave.group->lds[address];
          changes |= old != uint8_t(wave.laneValue(data, lane, byte / 4) >>
                                    shiftOf(data.part) >> 8 * (byte % 4));
        });
  });
  return changes;
}

std::optional<Conflict> RaceChecker::findUsedLoad(Wave &writer,
                                                  const Instruction &write,
                                                  Space space,
                                                  const Conflict &conflict) {
  if (conflict.otherGroup)
    return conflict;
  Conflict seenByReader{conflict.address, conflict.bytes, &write, true,
                        Waves(1) << writer.id};
  Waves unexplained = conflict.otherWaves;
  for (const LoggedAccess &logged :
       (space == Space::Lds ? lds.log() : global.log()).accesses()) {
    Waves reader = Waves(1) << logged.wave->id;
    if (logged.isWrite || !(conflict.otherWaves & reader))
      continue;
    SuspectLoad load{logged.inst, 0, 0};
    addDoubts(load, conflict, logged.addresses, logged.lanes, logged.size);
    if (!load.lanes)
      continue;
    unexplained &= ~reader;
    load.fault =
        describeRace(*logged.wave, space, false, logged.size, seenByReader);
    if (uses[logged.wave->id].suspect(std::move(load), logged.when))
      return Conflict{conflict.address, conflict.bytes, logged.inst, false,
                      reader};
  }
  if (!unexplained)
    return std::nullopt;
  return Conflict{conflict.address, conflict.bytes, conflict.other, false,
                  unexplained};
}

bool RaceChecker::judgeWrite(Wave &wave, const Instruction &inst,
                             const MemoryAccess &access) {
  for (const Conflict &conflict : conflicts) {
    if (!changesMemory(wave, inst, access, conflict)) {
      if (access.space == Space::Global && conflict.otherWrote)
        global.excuseReadsOf(conflict);
      continue;
    }
    std::optional<Conflict> race =
        conflict.otherWrote ? conflict
                            : findUsedLoad(wave, inst, access.space, conflict);
    if (!race)
      continue;
    SuspectLoad write{
        &inst, 0, 0,
        describeRace(wave, access.space, true, access.size, *race)};
    addDoubts(write, *race, access.low, access.lanes, access.size);
    return raise(wave, write);
  }
  return true;
}

bool RaceChecker::checkTransfers(Wave &wave, const Instruction &inst,
                                 const MemoryAccess &access) {
  for (const Transfer &transfer : transfers) {
    const MemoryAccess &written = transfer.destination;
    if (access.most + access.size <= written.least ||
        written.most + written.size <= access.least)
      continue;
    SuspectLoad load{&inst, 0, 0};
    forEachLane(written.lanes, [&](unsigned lane) {
      addDoubts(load,
                {written.low[lane], maskTrailingOnes<uint64_t>(written.size)},
                access.low, access.lanes, access.size);
    });
    if (!load.lanes)
      continue;
    uint32_t address = access.low[*load.lane];
    load.fault = {
        Fault::Kind::MissingWait,
        formatv(
            "wave {0} reads offset {1} of workgroup memory (LDS) before wave "
            "{2} has waited for its load into it: an {3} is missing",
            wave.id, address, transfer.wave->id,
            WaitChecker::waitName(*wave.group->traits, Counter::VectorMemory)),
        address,
        access.size,
        false,
        transfer.inst->pc};
    if (uses[wave.id].suspect(load, uses[wave.id].now()))
      return raise(wave, load);
  }
  return true;
}

void RaceChecker::wait(Wave &wave, const WaitLimits &) {
  erase_if(transfers, [&](const Transfer &transfer) {
    if (transfer.wave != &wave ||
        transfer.number > waits.countersOf(wave).answeredLoads())
      return false;
    // It has only now written, so other waves need another barrier.
    if (transfer.crossedBarrier)
      lds.record(wave, *transfer.inst, transfer.destination, false, 0,
                 conflicts);
    return true;
  });
}

bool RaceChecker::access(Wave &wave, const Instruction &inst,
                         const MemoryAccess &access) {
  if (access.space == Space::Private)
    return true;
  const auto &details = inst.detail<MemoryDetails>();
  bool isHandshake = access.kind == Access::Swap ||
                     (details.isCoherent && !details.goesToLds &&
                      access.kind != Access::Atomic) ||
                     isPollingLoad(wave, inst);
  uint64_t when = uses[wave.id].now();
  conflicts.clear();
  if (access.space == Space::Global) {
    global.record(wave, inst, access, isHandshake, when,
                  lds.acquaintances()[wave.id], conflicts);
  } else {
    if (!transfers.empty() && access.kind == Access::Read &&
        !checkTransfers(wave, inst, access))
      return false;
    lds.record(wave, inst, access, isHandshake, when, conflicts);
    // No more can be under way: 64 for each of 32 waves.
    constexpr size_t mostTransfers = 64 * 32;
    if (details.goesToLds && transfers.size() < mostTransfers)
      transfers.push_back({access, &wave, &inst,
                           waits.countersOf(wave).issuedLoads() + 1, false});
  }
  if (conflicts.empty())
    return true;
  return access.kind == Access::Read ? judgeLoad(wave, inst, access)
                                     : judgeWrite(wave, inst, access);
}
