// The observer that fills in `Dispatch::profile`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_PROFILER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_PROFILER_H

#include "Exec/Wave.h"
#include "Observers/AccessCost.h"
#include "hsaco/Emulator/Isa/Profile.h"

namespace hsaco::emulator {

/// An instruction mostly repeats the pattern of its addresses, and so its cost.
class PatternCache {
public:
  /// `period` is the shift of all addresses that changes no cost.
  template <typename Compute>
  HSACO_INLINE AccessCost costOf(const MemoryAccess &access, unsigned waveSize,
                                 uint32_t period, Compute compute) {
    if (access.lanes == 1 || !access.hasOneHigh)
      return compute();
    uint32_t origin = access.least & -period;
    Chunk differences = {};
    for (unsigned i = 0; i < waveSize / chunkLanes; ++i)
      differences |= (chunks(access.low)[i] - origin) ^ chunks(offsets)[i];
    auto shape = std::tuple(access.lanes, access.size, access.space);
    if (!isZero(differences) || shape != lastShape) {
      for (unsigned lane = 0; lane < waveSize; ++lane)
        offsets[lane] = access.low[lane] - origin;
      lastShape = shape;
      cost = compute();
    }
    return cost;
  }

private:
  Row offsets{};
  std::tuple<uint64_t, unsigned, Space> lastShape{};
  AccessCost cost;
};

struct StepCounts {
  /// Null until the step has run.
  const Instruction *inst = nullptr;
  uint64_t runs = 0, inactiveLanes = 0;
  uint64_t ldsBytes = 0, ldsConflicts = 0, usedBytes = 0, fetchedBytes = 0,
           scratchBytes = 0;
  unsigned lanes = 0;
  std::unique_ptr<PatternCache> pattern;
};
/// By `Instruction::number`.
using ProfileShard = std::vector<StepCounts>;

class Profiler final : public Observer {
public:
  void pause() override;

  HSACO_INLINE bool beforeStep(Wave &wave, const Instruction &inst) override {
    if (LLVM_UNLIKELY(inst.number >= shard.size() || !shard[inst.number].inst))
      makeRoom(wave, inst);
    StepCounts &counts = shard[inst.number];
    ++counts.runs;
    if (!wave.isFull())
      counts.inactiveLanes += wave.lanes - llvm::popcount(wave.exec());
    return true;
  }

  HSACO_INLINE bool access(Wave &wave, const Instruction &inst,
                           const MemoryAccess &access) override {
    StepCounts &counts = shard[inst.number];
    const ChipTraits &traits = *wave.group->traits;
    uint64_t bytes = uint64_t(llvm::popcount(access.lanes)) * access.size;
    if (access.space == Space::Private) {
      counts.scratchBytes += bytes;
      return true;
    }
    if (inst.unit == Unit::ScalarMemory)
      return true;
    if (!counts.pattern)
      counts.pattern = std::make_unique<PatternCache>();
    bool isLds = access.space == Space::Lds;
    AccessCost cost = counts.pattern->costOf(
        access, wave.lanes, isLds ? 4 : traits.cacheLineBytes,
        [&] { return costOf(traits, access); });
    counts.ldsBytes += isLds ? bytes : 0;
    counts.ldsConflicts += cost.bankConflicts;
    counts.usedBytes += cost.usedBytes;
    counts.fetchedBytes += cost.fetchedBytes;
    return true;
  }

private:
  void makeRoom(const Wave &wave, const Instruction &inst);

  /// Null, with an empty `shard`, while the workgroup does not run.
  Profile::Impl *lender = nullptr;
  ProfileShard shard;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_PROFILER_H
