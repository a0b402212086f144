// Which waves have touched each byte of LDS since the last barrier.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/LdsShadow.h"

using namespace llvm;
using namespace hsaco::emulator;

void LdsShadow::start(uint32_t ldsBytes, unsigned waves) {
  size = ldsBytes;
  waveCount = waves;
  regionShift = Log2_32_Ceil(divideCeil(ldsBytes + 1, 64));
  // A widened load may reach past the end.
  words.resize(std::max<size_t>(words.size(), ldsBytes / 4 + 5));
  passBarrier();
}

void LdsShadow::passBarrier() {
  ++epoch;
  std::fill_n(met.begin(), waveCount, 0);
  written.clear(waveCount);
  touched.clear(waveCount);
  recent.clear();
  onlyLogged = 0;
}

LdsShadow::Word &LdsShadow::wordAt(uint32_t address) {
  Word &word = words[address / 4];
  if (word.epoch != epoch)
    word = Word{epoch};
  return word;
}

LdsShadow::Regions LdsShadow::regionsOf(uint32_t least, uint32_t most,
                                        unsigned bytes) const {
  unsigned first = least >> regionShift,
           last = std::min(most + bytes - 1, size) >> regionShift;
  return (~Regions(0) << first) & (~Regions(0) >> (63 - last));
}

/// Calls `visit(address, bytes)` for each word that has some of `bytes`, which
/// are bits for those from `address` on.
template <typename Visit>
static void forEachWord(uint32_t address, uint32_t bytes, Visit visit) {
  for (bytes <<= address % 4, address &= ~3u; bytes; bytes >>= 4, address += 4)
    if (bytes & 15)
      visit(address, bytes & 15);
}

static void addWave(std::array<Waves, 4> &byByte, unsigned bytes, Waves wave) {
  for (unsigned i = 0; i < 4; ++i)
    byByte[i] |= bytes >> i & 1 ? wave : 0;
}

void LdsShadow::enterLogged(Regions regions) {
  onlyLogged = 0;
  for (LoggedAccess &logged : recent.pending()) {
    if (logged.isEntered)
      continue;
    if (Regions own = regionsOf(logged.least, logged.most, logged.size);
        !(own & regions)) {
      onlyLogged |= own;
      continue;
    }
    logged.isEntered = true;
    uint64_t previous = UINT64_MAX;
    forEachLane(logged.lanes, [&](unsigned lane) {
      if (std::exchange(previous, logged.addresses[lane]) ==
          logged.addresses[lane])
        return;
      forEachWord(previous, maskTrailingOnes<uint32_t>(logged.size),
                  [&](uint32_t address, unsigned bytes) {
                    Word &word = wordAt(address);
                    addWave(logged.isWrite ? word.writers : word.readers, bytes,
                            Waves(1) << logged.wave->id);
                    (logged.isWrite ? word.lastWrite : word.lastRead) =
                        logged.inst;
                  });
    });
  }
}

void LdsShadow::recordWord(const Wave &wave, const Instruction &inst,
                           Access kind, bool isHandshake, uint32_t address,
                           unsigned bytes, Conflicts &conflicts) {
  Word &word = wordAt(address);
  Waves self = Waves(1) << wave.id, &known = met[wave.id];
  if (isHandshake || (kind == Access::Atomic && inst.dst)) {
    Waves others = 0;
    for (unsigned i = 0; i < 4; ++i)
      others |= word.updaters[i] | (isHandshake ? word.writers[i] : 0);
    forEachLane(others, [&](unsigned other) {
      known |= met[other] | Waves(1) << other;
    });
  }
  word.isFlag |= isHandshake;

  Waves strangers = word.isFlag ? 0 : ~(self | known);
  Conflict withWrite{address, 0, word.lastWrite, true, 0},
      withRead{address, 0, word.lastRead, false, 0};
  for (unsigned i = 0; i < 4; ++i) {
    if (!(bytes >> i & 1))
      continue;
    // Waves that all wrote the same value may each read it back.
    Waves changers =
        (kind == Access::Read && (word.writers[i] & self) ? 0
                                                          : word.writers[i]) |
        (kind == Access::Atomic ? 0 : word.updaters[i]);
    Waves readers = kind == Access::Read ? 0 : word.readers[i];
    for (auto [conflict, waves] :
         {std::pair(&withWrite, changers), std::pair(&withRead, readers)}) {
      conflict->bytes |= unsigned((waves & strangers) != 0) << i;
      conflict->otherWaves |= waves & strangers;
    }
  }
  if (withWrite.bytes)
    conflicts.push_back(withWrite);
  if (withRead.bytes)
    conflicts.push_back(withRead);

  addWave(kind == Access::Read    ? word.readers
          : kind == Access::Write ? word.writers
                                  : word.updaters,
          bytes, self);
  (kind == Access::Read ? word.lastRead : word.lastWrite) = &inst;
}

void LdsShadow::record(Wave &wave, const Instruction &inst,
                       const MemoryAccess &access, bool isHandshake,
                       uint64_t when, Conflicts &conflicts) {
  if (waveCount == 1)
    return;
  Regions regions = regionsOf(access.least, access.most, access.size);
  Access kind = access.kind;
  bool isPlain = kind <= Access::Write && !isHandshake;
  bool isAlone =
      isPlain &&
      !(regions & (kind == Access::Read ? written : touched).ofOthers(wave.id));
  touched.add(wave.id, regions);
  if (kind != Access::Read)
    written.add(wave.id, regions);
  if (!isAlone && (regions & onlyLogged))
    enterLogged(regions);
  if (isAlone || (isPlain && kind == Access::Read)) {
    if (recent.isFull()) {
      enterLogged(~Regions(0));
      recent.clear();
    }
    recent.add(wave, inst, access, when).isEntered = !isAlone;
  }
  if (isAlone) {
    onlyLogged |= regions;
    return;
  }

  Waves self = Waves(1) << wave.id;
  uint32_t allBytes = maskTrailingOnes<uint32_t>(access.size);
  uint64_t previous = UINT64_MAX;
  forEachLane(access.lanes, [&](unsigned lane) {
    if (std::exchange(previous, access.low[lane]) == access.low[lane] &&
        kind < Access::Atomic)
      return;
    forEachWord(previous,
                kind == Access::Atomic
                    ? touchedBytes(wave, inst, lane, access.size)
                    : allBytes,
                [&](uint32_t address, unsigned bytes) {
                  // Most writes are the first access to their word since the
                  // barrier.
                  Word &word = words[address / 4];
                  if (kind == Access::Write && !isHandshake && bytes == 15 &&
                      word.epoch != epoch)
                    word = {epoch,   {},   {self, self, self, self}, {}, false,
                            nullptr, &inst};
                  else
                    recordWord(wave, inst, kind, isHandshake, address, bytes,
                               conflicts);
                });
  });
}
