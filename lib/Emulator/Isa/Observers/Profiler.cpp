// The observer that fills in `Dispatch::profile`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/Profiler.h"
#include "Exec/Wave.h"
#include "Observers/AccessCost.h"
#include "hsaco/Emulator/Isa/Profile.h"

#include <mutex>

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// An instruction mostly repeats the pattern of its addresses, and so its cost.
class PatternCache {
public:
  /// `period` is the shift of all addresses that changes no cost.
  template <typename Compute>
  AccessCost costOf(const MemoryAccess &access, unsigned waveSize,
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
using Shard = std::vector<StepCounts>;
} // namespace

/// A running workgroup borrows a shard, so that counting takes no lock.
struct Profile::Impl {
  std::mutex mutex;
  std::vector<Shard> idleShards;
};

Profile::Profile() : state(std::make_unique<Impl>()) {}
Profile::~Profile() = default;

StringRef hsaco::emulator::metricName(Metric metric) {
  static constexpr StringLiteral names[metricCount] = {"instructions",
                                                       "vector_alu",
                                                       "scalar_alu",
                                                       "matrix",
                                                       "vector_memory",
                                                       "scalar_memory",
                                                       "lds",
                                                       "branch",
                                                       "other",
                                                       "active_lanes",
                                                       "lanes",
                                                       "flops",
                                                       "matrix_operations",
                                                       "lds_bytes",
                                                       "lds_conflicts",
                                                       "global_bytes_used",
                                                       "global_bytes_fetched",
                                                       "scratch_bytes"};
  return names[unsigned(metric)];
}

static void addStep(Cost &cost, const StepCounts &counts) {
  static_assert(unsigned(Metric::VectorAlu) + unsigned(Unit::Other) ==
                unsigned(Metric::Other));
  const Instruction &inst = *counts.inst;
  uint64_t runs = counts.runs * inst.weight;
  cost[Metric::Instructions] += runs;
  cost[Metric(unsigned(Metric::VectorAlu) + unsigned(inst.unit))] += runs;
  if (inst.unit == Unit::Matrix) {
    cost[Metric::MatrixOperations] += runs * inst.operations;
  } else if (runs && isVectorUnit(inst.unit)) {
    uint64_t active = runs * counts.lanes - counts.inactiveLanes;
    cost[Metric::Lanes] += runs * counts.lanes;
    cost[Metric::ActiveLanes] += active;
    cost[Metric::Flops] += active * inst.operations;
  }
  cost[Metric::LdsBytes] += counts.ldsBytes;
  cost[Metric::LdsConflicts] += counts.ldsConflicts;
  cost[Metric::GlobalBytesUsed] += counts.usedBytes;
  cost[Metric::GlobalBytesFetched] += counts.fetchedBytes;
  cost[Metric::ScratchBytes] += counts.scratchBytes;
}

std::map<uint64_t, Cost> Profile::take() {
  std::lock_guard lock(state->mutex);
  std::map<uint64_t, Cost> costs;
  for (const Shard &shard : std::exchange(state->idleShards, {}))
    for (const StepCounts &counts : shard)
      if (counts.inst)
        addStep(costs[counts.inst->pc], counts);
  return costs;
}

namespace {
class Profiler final : public Observer {
public:
  void pause() override {
    if (!lender)
      return;
    std::lock_guard lock(lender->mutex);
    std::exchange(lender, nullptr)
        ->idleShards.push_back(std::exchange(shard, {}));
  }

  bool beforeStep(Wave &wave, const Instruction &inst) override {
    if (LLVM_UNLIKELY(inst.number >= shard.size() || !shard[inst.number].inst))
      makeRoom(wave, inst);
    StepCounts &counts = shard[inst.number];
    ++counts.runs;
    if (!wave.isFull())
      counts.inactiveLanes += wave.lanes - popcount(wave.exec());
    return true;
  }

  bool access(Wave &wave, const Instruction &inst,
              const MemoryAccess &access) override {
    StepCounts &counts = shard[inst.number];
    const hsaco::ChipTraits &traits = *wave.group->traits;
    uint64_t bytes = uint64_t(popcount(access.lanes)) * access.size;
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
  LLVM_ATTRIBUTE_NOINLINE void makeRoom(const Wave &wave,
                                        const Instruction &inst) {
    if (!lender) {
      lender = &wave.group->dispatch->profile->impl();
      std::lock_guard lock(lender->mutex);
      if (!lender->idleShards.empty()) {
        shard = std::move(lender->idleShards.back());
        lender->idleShards.pop_back();
      }
    }
    if (inst.number >= shard.size())
      shard.resize(inst.number + 1);
    shard[inst.number].inst = &inst;
    shard[inst.number].lanes = wave.lanes;
  }

  /// Null, with an empty `shard`, while the workgroup does not run.
  Profile::Impl *lender = nullptr;
  Shard shard;
};
} // namespace

std::unique_ptr<Observer> hsaco::emulator::makeProfiler() {
  return std::make_unique<Profiler>();
}
