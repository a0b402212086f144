// The state that instructions work on: a wave, and what its workgroup shares.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Exec/Wave.h"

#include <chrono>

using namespace hsaco::emulator;

const MemoryRegion *RegionCache::fetch(uint64_t address) {
  std::optional<MemoryRegion> region = memory->find(address);
  if (!region)
    return nullptr;
  unsigned slot = used < regions.size() ? used++ : victim++ % regions.size();
  return &(regions[slot] = *region);
}

void Group::checkBarrier() {
  if (wavesAtBarrier < liveWaves)
    return;
  wavesAtBarrier = 0;
  ++barriers;
  for (Observer *observer : observers)
    observer->passBarrier();
}

uint64_t Group::readClock() {
  ++clockReads;
  // The real-time counter runs at 100 MHz. The shader clock gets the same.
  using Ticks = std::chrono::duration<uint64_t, std::ratio<1, 100'000'000>>;
  return std::chrono::duration_cast<Ticks>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

void Wave::setMode(uint32_t bits) {
  const ChipTraits &traits = *group->traits;
  mode.bits = bits;
  isIeee = traits.hasIeeeMode && (bits & Mode::ieeeBit);
  quietsNans = isIeee || !traits.hasIeeeMode;
  clampsNanToZero = !traits.hasIeeeMode || (bits & Mode::dx10ClampBit);
  // The usual mode rounds to nearest, keeps denormals and quiets NaNs, as the
  // host does.
  unusual = ((bits & 0x33) != 0x30 || !quietsNans ? unusualF32 : 0) |
            ((bits & 0xcc) != 0xc0 || !quietsNans ? unusualF64 : 0) |
            (traits.hasIndexingAndSkipModes && (bits & Mode::indexingBit)
                 ? indexesVgprs
                 : 0);
}

const Instruction *Wave::fail(const Instruction &inst, Fault::Kind kind,
                              std::string detail,
                              std::optional<unsigned> lane) {
  group->fault = Fault{kind, std::move(detail)};
  group->faultLane = lane;
  return stop(State::Faulted, &inst);
}
