// Notices a workgroup that can never finish because its state repeats.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Exec/SpinDetector.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace hsaco::emulator;

static uint64_t hashState(const Group &group, ArrayRef<Wave> waves) {
  hash_code hash = 0;
  auto mix = [&](const void *bytes, size_t size) {
    hash = hash_combine(
        hash, xxh3_64bits(ArrayRef(static_cast<const uint8_t *>(bytes), size)));
  };
  mix(group.lds, group.ldsBytes);
  for (const Wave &wave : waves) {
    hash = hash_combine(hash, wave.resume, wave.state, wave.mode.bits,
                        wave.barrierTicket > group.barriers);
    mix(wave.sgprs, sgpr::discard * sizeof(uint32_t));
    for (unsigned i = 0; i < wave.vgprCount; ++i)
      mix(wave.vgprs[i], 4 * wave.lanes);
    mix(wave.vgprs[vgpr::firstAgpr], sizeof(Row) * wave.agprCount);
    for (size_t lane = 0; wave.scratchPoisoned && lane < wave.lanes; ++lane)
      mix(wave.scratch + lane * wave.scratchStride, wave.scratchPoisoned);
  }
  return hash;
}

bool SpinDetector::repeatsForever(const Group &group, ArrayRef<Wave> waves,
                                  bool allSleep) {
  // Samples are this many instructions apart, so that hashing costs little.
  constexpr uint64_t interval = 1 << 18, workPerSleep = interval / 16;
  sleeps += allSleep;
  uint64_t work = group.statistics.instructions + sleeps * workPerSleep;
  if (work - sampledAtWork < interval)
    return false;
  sampledAtWork = work;

  if (std::exchange(clockReads, group.clockReads) != group.clockReads) {
    remembered.reset();
    matches = samplesSince = 0;
    return false;
  }
  uint64_t hash = hashState(group, waves), read = group.globalReads;
  bool isAlone = read == readsThen;
  if (hash == remembered) {
    ++matches;
    samplesSince = 0;
    readsThen = read;
    return isAlone;
  }
  if (++samplesSince >= samplesToKeep) {
    remembered = hash;
    readsThen = read;
    matches = samplesSince = 0;
    // A workgroup that has worked for long should still be found soon.
    samplesToKeep =
        std::min<uint64_t>(2 * samplesToKeep, isAlone ? UINT32_MAX : 256);
  }
  return false;
}
