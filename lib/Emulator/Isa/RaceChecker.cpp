// Finds LDS accesses of different waves that no barrier orders.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RaceChecker.h"
#include "Addressing.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco::emulator;

void RaceChecker::start(uint32_t ldsBytes) {
  words.resize(std::max<size_t>(words.size(), divideCeil(ldsBytes, 4)));
  deferred.resize(512);
  passBarrier();
}

void RaceChecker::passBarrier() {
  ++epoch;
  met.fill(0);
  deferredCount = 0;
  hasWrites = false;
}

bool RaceChecker::checkWord(Wave &wave, const Instruction &inst, unsigned lane,
                            uint32_t address, unsigned size, Access access,
                            const uint8_t *data) {
  Word &word = words[address / 4];
  if (word.epoch != epoch)
    word = Word{epoch};
  Waves self = Waves(1) << wave.id, readers = 0, writers = 0;
  for (unsigned byte = address % 4; byte < address % 4 + size; ++byte) {
    readers |= word.readers[byte];
    writers |= word.writers[byte];
    if (access <= Access::Write)
      (access == Access::Read ? word.readers : word.writers)[byte] |= self;
  }

  bool isHandshake = inst.polls || access == Access::CompareAndSwap;
  if (isHandshake || (access == Access::Atomic && inst.dst))
    forEachLane(word.updaters | (isHandshake ? writers : 0),
                [&](unsigned other) {
                  met[wave.id] |= met[other] | Waves(1) << other;
                });
  word.synchronizes |= isHandshake;

  Waves strangers = word.synchronizes ? 0 : ~(self | met[wave.id]);
  // Waves that all wrote the same value may each read it back.
  Waves changers = (access == Access::Read && (writers & self) ? 0 : writers) |
                   (access == Access::Atomic ? 0 : word.updaters);
  Waves rivals =
      strangers & (changers | (access == Access::Read ? 0 : readers));
  if (rivals &&
      !(data && std::memcmp(data, wave.group->lds + address, size) == 0)) {
    bool otherWrote = rivals & changers;
    wave.fail(inst, Fault::Kind::LdsRace,
              formatv("race on workgroup memory (LDS): wave {0} {1} offset "
                      "{2}, which wave {3} {4} with no barrier in between",
                      wave.id, access == Access::Read ? "reads" : "writes",
                      address,
                      countr_zero(otherWrote ? rivals & changers : rivals),
                      otherWrote ? "wrote" : "read"),
              lane);
    Fault &fault = wave.group->fault;
    fault.address = address;
    fault.size = inst.bytes;
    fault.isWrite = access != Access::Read;
    fault.otherPc = (otherWrote ? word.lastWrite : word.lastRead)->pc;
    return false;
  }
  if (access >= Access::Atomic)
    word.updaters |= self;
  (access == Access::Read ? word.lastRead : word.lastWrite) = &inst;
  return true;
}

bool RaceChecker::check(Wave &wave, const Instruction &inst, unsigned lane,
                        uint32_t address, unsigned size, Access access,
                        const void *data) {
  if (access != Access::Read && !std::exchange(hasWrites, true))
    enterDeferredLoads();
  const auto *bytes = static_cast<const uint8_t *>(data);
  for (unsigned done = 0, part; done < size; done += part) {
    part = std::min(size - done, 4 - (address + done) % 4);
    if (!checkWord(wave, inst, lane, address + done, part, access,
                   bytes ? bytes + done : nullptr))
      return false;
  }
  return true;
}

bool RaceChecker::checkLanes(Wave &wave, const Instruction &inst, uint64_t exec,
                             const uint32_t *addresses, uint32_t offset,
                             Access access) {
  const Operand &source = inst.src[slot::data];
  Waves self = Waves(1) << wave.id;
  uint64_t previous = UINT64_MAX;
  for (; exec; exec &= exec - 1) {
    unsigned lane = countr_zero(exec);
    uint32_t address = addresses[lane] + offset;
    if (access == Access::Read && std::exchange(previous, address) == address)
      continue;
    // Most writes are the first access to their word since the barrier.
    Word &first = words[address / 4];
    if (access == Access::Write && inst.bytes == 4 && address % 4 == 0 &&
        first.epoch != epoch) {
      first = {epoch, {}, {self, self, self, self}, 0, false, nullptr, &inst};
      continue;
    }
    uint32_t data[4];
    for (unsigned word = 0; word < source.count; ++word)
      data[word] =
          wave.vgprs[source.index + word][lane] >> shiftOf(source.part);
    if (!check(wave, inst, lane, address, inst.bytes, access,
               source ? data : nullptr))
      return false;
  }
  return true;
}

/// Nothing has been written, so none of them can race yet.
void RaceChecker::enterDeferredLoads() {
  for (const DeferredLoad &load :
       ArrayRef(deferred).take_front(std::exchange(deferredCount, 0)))
    checkLanes(*load.wave, *load.inst, load.exec, load.addresses, load.offset,
               Access::Read);
}

bool RaceChecker::checkSpan(Wave &wave, const Instruction &inst, uint64_t exec,
                            const uint32_t *addresses, uint32_t offset,
                            Access access) {
  if (access != Access::Read && !std::exchange(hasWrites, true))
    enterDeferredLoads();
  if (hasWrites)
    return checkLanes(wave, inst, exec, addresses, offset, access);
  if (deferredCount == deferred.size())
    enterDeferredLoads();
  DeferredLoad &load = deferred[deferredCount++];
  load.wave = &wave;
  load.inst = &inst;
  load.exec = exec;
  load.offset = offset;
  std::memcpy(load.addresses, addresses, sizeof(Row));
  return true;
}

static bool mayAccessLds(const Instruction &inst) {
  return inst.bytes &&
         (inst.counter == Counter::Lds || inst.counter == Counter::Flat);
}

/// Whether `following`, which comes after `load`, soon swaps a word or loops
/// back with the address unchanged.
static bool polls(const Instruction &load, ArrayRef<Instruction> following) {
  constexpr size_t reach = 48;
  const Operand &address = load.src[slot::address];
  for (const Instruction &inst : following.take_front(reach)) {
    if (mayAccessLds(inst))
      return inst.detail<MemoryDetails>().isCompareAndSwap;
    if (inst.isBarrier || (inst.dst.overlaps(address) && inst.src[1]))
      return false;
    if (inst.isBranch && uint64_t(inst.immediate) <= load.pc)
      return true;
  }
  return false;
}

void hsaco::emulator::markPollingLoads(MutableArrayRef<Instruction> trace) {
  for (auto [i, inst] : enumerate(trace))
    if (mayAccessLds(inst) && inst.dst && !inst.src[slot::data])
      inst.polls = polls(inst, trace.drop_front(i + 1));
}
