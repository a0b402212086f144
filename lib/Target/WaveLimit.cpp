// How many waves of a kernel fit on one SIMD.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Target/WaveLimit.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;

namespace {
/// One SIMD's vector registers, as seen by waves of one size.
struct RegisterFile {
  unsigned vgprs, granule, maxWaves;
};
} // namespace

static RegisterFile registerFileOf(const Chip &chip, unsigned waveSize) {
  if (chip.isCdna() && chip.name != "gfx908")
    return {512, 8, 8};
  if (chip.major < 10)
    return {256, 4, 10};
  static constexpr StringLiteral withLargeFile[] = {
      "gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"};
  unsigned halves = waveSize == 64 ? 2 : 1;
  if (is_contained(withLargeFile, chip.name))
    return {1536 / halves, 24 / halves, 16};
  if (chip.major == 10 && chip.minor < 3)
    return {1024 / halves, 8 / halves, 20};
  return {1024 / halves, 16 / halves, 16};
}

static unsigned wavesBySgprs(const Chip &chip, unsigned sgprs) {
  if (chip.major >= 10)
    return UINT_MAX;
  if (chip.major >= 8)
    return sgprs <= 80 ? 10 : sgprs <= 88 ? 9 : sgprs <= 100 ? 8 : 7;
  return std::max(5u, 512 / unsigned(alignTo(std::clamp(sgprs, 1u, 128u), 8)));
}

static unsigned wavesByLds(const WaveResources &kernel, const Chip &chip) {
  if (!kernel.ldsBytes)
    return UINT_MAX;
  // Four SIMDs share the LDS of one compute unit, or of two on RDNA.
  constexpr unsigned simds = 4;
  bool isPaired = chip.major >= 10 && !chip.isGfx125x();
  unsigned groups = chip.maxLdsBytes() * (isPaired ? 2 : 1) / kernel.ldsBytes;
  unsigned groupWaves =
      divideCeil(kernel.blockSize, kernel.waveSize == 32 ? 32u : 64u);
  return divideCeil(groups * groupWaves, simds);
}

WaveLimit hsaco::limitWaves(const Chip &chip, const WaveResources &kernel) {
  RegisterFile file = registerFileOf(chip, kernel.waveSize);
  WaveLimit result{file.maxWaves, file.maxWaves, ""};
  auto limit = [&](unsigned waves, StringRef cause) {
    if (waves < result.waves)
      result = {waves, file.maxWaves, cause};
  };
  limit(file.vgprs / alignTo(std::max<uint64_t>(kernel.vgprs, 1), file.granule),
        "vgprs");
  limit(wavesBySgprs(chip, kernel.sgprs), "sgprs");
  limit(wavesByLds(kernel, chip), "lds");
  return result;
}
