// Chooses a workgroup's observers, and runs steps for them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/ObserverSet.h"
#include "Memory/Addressing.h"
#include "Observers/BoundsChecker.h"
#include "Observers/Profiler.h"
#include "Observers/RaceChecker.h"
#include "Observers/RangeWatcher.h"
#include "Observers/TrafficCounter.h"
#include "Observers/WaitChecker.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// The observers of `Dispatch::check`, behind one virtual call. The race
/// checker counts on the other two having gone first.
class Checkers final : public Observer {
public:
  void startWorkgroup(Group &group, MutableArrayRef<Wave> waves) override {
    waits.startWorkgroup(group, waves);
    races.startWorkgroup(group, waves);
  }
  bool beforeStep(Wave &wave, const Instruction &inst) override {
    return waits.beforeStep(wave, inst) && bounds.beforeStep(wave, inst) &&
           races.beforeStep(wave, inst);
  }
  bool access(Wave &wave, const Instruction &inst,
              const MemoryAccess &access) override {
    return waits.access(wave, inst, access) &&
           bounds.access(wave, inst, access) &&
           races.access(wave, inst, access);
  }
  void afterMemoryStep(Wave &wave, const Instruction &inst) override {
    waits.afterMemoryStep(wave, inst);
    races.afterMemoryStep(wave, inst);
  }
  void wait(Wave &wave, const WaitLimits &limits) override {
    waits.wait(wave, limits);
    races.wait(wave, limits);
  }
  void passBarrier() override { races.passBarrier(); }

private:
  WaitChecker waits;
  BoundsChecker bounds;
  RaceChecker races{waits};
};
} // namespace

ObserverSet::ObserverSet() = default;
ObserverSet::~ObserverSet() = default;

ObserverList ObserverSet::select(const Dispatch &dispatch) {
  selected.clear();
  if (dispatch.check) {
    if (!checkers)
      checkers = std::make_unique<Checkers>();
    selected.push_back(checkers.get());
  }
  // These two have no state.
  static TrafficCounter &traffic = *new TrafficCounter;
  static RangeWatcher &ranges = *new RangeWatcher;
  if (dispatch.watchGlobal)
    selected.push_back(&ranges);
  if (dispatch.countsTraffic)
    selected.push_back(&traffic);
  if (dispatch.profile) {
    if (!profiler)
      profiler = makeProfiler();
    selected.push_back(profiler.get());
  }
  return selected;
}

const Instruction *
hsaco::emulator::runObservedMemoryStep(Wave &wave, const Instruction &inst) {
  ObserverList observers = wave.group->observers;
  bool isAllowed =
      !inst.bytes || forEachAccess(wave, inst, [&](const MemoryAccess &access) {
        return all_of(observers, [&](Observer *observer) {
          return observer->access(wave, inst, access);
        });
      });
  const Instruction *next = isAllowed ? inst.run(wave, inst) : nullptr;
  for (Observer *observer : observers)
    observer->afterMemoryStep(wave, inst);
  return next;
}
