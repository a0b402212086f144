// The table of emulated chips. Each generation states what it changes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Target/ChipTraits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <vector>

using namespace llvm;
using namespace hsaco;

using Agprs = ChipTraits::Agprs;
using MatrixFamily = ChipTraits::MatrixFamily;

static ChipTraits gcn5() { return {}; }

static ChipTraits cdna1() {
  ChipTraits traits = gcn5();
  traits.agprs = Agprs::Separate;
  traits.matrixFamily = MatrixFamily::Mfma;
  return traits;
}

static ChipTraits cdna2() {
  ChipTraits traits = cdna1();
  traits.agprs = Agprs::Unified;
  traits.wave64VgprGranule = 8;
  traits.packsWorkItemIds = true;
  traits.flushes16BitMfma = true;
  return traits;
}

static ChipTraits cdna3() {
  ChipTraits traits = cdna2();
  traits.hasScratchWaveOffset = false;
  traits.syncsGridInMemory = true;
  traits.hasFnuzFloats = true;
  traits.flushes16BitMfma = false;
  traits.cacheLineBytes = 128;
  return traits;
}

static ChipTraits cdna4() {
  ChipTraits traits = cdna3();
  traits.hasFnuzFloats = false;
  traits.hasScaledConversions = true;
  traits.ldsBanks = 64;
  return traits;
}

static ChipTraits rdna2() {
  ChipTraits traits = gcn5();
  traits.hasWaveIdInWorkgroupInfo = true;
  traits.hardwareRegisters.placement = {23, 24};
  traits.hardwareRegisters.cycles = 29;
  traits.hardwareRegisters.flatScratch = 20;
  traits.hasIndexingAndSkipModes = false;
  traits.clearsHighHalf = false;
  traits.cmpxHasDestination = false;
  traits.permutesWithinHalves = true;
  traits.selectsRangeCheck = true;
  traits.hasStoreCounter = true;
  traits.interleavesWideLdsLoads = false;
  traits.cacheLineBytes = 128;
  return traits;
}

static ChipTraits rdna3() {
  ChipTraits traits = rdna2();
  traits.packsWorkItemIds = true;
  traits.hasScratchWaveOffset = false;
  traits.syncsGridInMemory = true;
  traits.hardwareRegisters.flatScratch = 0;
  traits.hasTrue16 = true;
  traits.repeatsPackedFmacConstant = true;
  traits.hasFixedDotNan = true;
  traits.flushesBf16Dots = true;
  traits.matrixFamily = MatrixFamily::WmmaGfx11;
  traits.bufferSwizzleBit = 30;
  return traits;
}

static ChipTraits rdna4() {
  ChipTraits traits = rdna3();
  traits.hasWorkgroupIdsInTtmps = true;
  traits.hardwareRegisters.exceptions = 18;
  traits.hardwareRegisters.apertures = 0;
  traits.hasIeeeMode = false;
  traits.permutesWithinHalves = false;
  traits.flushesBf16Dots = false;
  traits.matrixFamily = MatrixFamily::WmmaGfx12;
  traits.hasSeparateWaits = true;
  return traits;
}

static std::vector<ChipTraits> makeTable() {
  const std::pair<StringRef, ChipTraits> generations[] = {
      {"gfx942", cdna3()},
      {"gfx950", cdna4()},
      {"gfx90a", cdna2()},
      {"gfx1100", rdna3()},
      {"gfx1201 gfx1200", rdna4()},
      {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", rdna2()},
      {"gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153", rdna3()},
      {"gfx908", cdna1()},
      {"gfx906", gcn5()},
  };
  std::vector<ChipTraits> table;
  for (const auto &[names, traits] : generations)
    for (StringRef name : split(names, ' '))
      table.emplace_back(traits).chip = &cantFail(Chip::fromName(name));
  return table;
}

ArrayRef<ChipTraits> ChipTraits::all() {
  // Never destroyed: kernels may still run while the process exits.
  static const auto *table = new std::vector<ChipTraits>(makeTable());
  return *table;
}

const ChipTraits *ChipTraits::of(const Chip &chip) {
  const ChipTraits *found =
      find_if(all(), [&](const ChipTraits &row) { return row.chip == &chip; });
  return found == all().end() ? nullptr : found;
}
