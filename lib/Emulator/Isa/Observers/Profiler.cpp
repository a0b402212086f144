// Sums up what the profilers of all workgroups have counted.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/Profiler.h"

#include <mutex>

using namespace llvm;
using namespace hsaco::emulator;

/// A running workgroup borrows a shard, so that counting takes no lock.
struct Profile::Impl {
  std::mutex mutex;
  std::vector<ProfileShard> idleShards;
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
  for (const ProfileShard &shard : std::exchange(state->idleShards, {}))
    for (const StepCounts &counts : shard)
      if (counts.inst)
        addStep(costs[counts.inst->pc], counts);
  return costs;
}

void Profiler::pause() {
  if (!lender)
    return;
  std::lock_guard lock(lender->mutex);
  std::exchange(lender, nullptr)
      ->idleShards.push_back(std::exchange(shard, {}));
}

void Profiler::makeRoom(const Wave &wave, const Instruction &inst) {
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
