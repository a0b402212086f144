// Chooses a workgroup's observers, and runs steps for them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/ObserverSet.h"
#include "Memory/AccessDescription.h"
#include "Observers/BoundsChecker.h"
#include "Observers/Profiler.h"
#include "Observers/RaceChecker.h"
#include "Observers/RangeWatcher.h"
#include "Observers/TrafficCounter.h"
#include "Observers/WaitChecker.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// The observers of `Dispatch::check`. The race checker counts on the other two
/// having gone first.
class Checkers final : public Observer {
public:
  void startWorkgroup(Group &group, MutableArrayRef<Wave> waves) override {
    waits.startWorkgroup(group, waves);
    races.startWorkgroup(group, waves);
  }
  HSACO_INLINE bool beforeStep(Wave &wave, const Instruction &inst) override {
    return waits.beforeStep(wave, inst) && bounds.beforeStep(wave, inst) &&
           races.beforeStep(wave, inst);
  }
  HSACO_INLINE bool access(Wave &wave, const Instruction &inst,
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

/// Runs waves whose observers have the classes `Known`, in that order, so that
/// their calls are inlined. With none, it takes any, through virtual calls.
template <typename... Known>
class ObservedBy {
public:
  static TurnFunction pick(unsigned lanes, HostIsa host) {
    return lanes == 32 ? HostVariants<runTurn<step<32>>>::pick(host)
                       : HostVariants<runTurn<step<64>>>::pick(host);
  }

private:
  /// Stops at the first observer for which `call` is false.
  template <typename Call>
  static HSACO_INLINE bool tell(const Wave &wave, Call call) {
    ObserverList observers = wave.group->observers;
    if constexpr (sizeof...(Known) == 0) {
      return all_of(make_pointee_range(observers), call);
    } else {
      const auto *next = observers.begin();
      return (call(*static_cast<Known *>(*next++)) && ...);
    }
  }

  template <unsigned Lanes>
  static HSACO_INLINE const Instruction *step(Wave &wave,
                                              const Instruction &inst) {
    if (!tell(wave, [&](auto &observer) HSACO_INLINE_LAMBDA {
          return observer.beforeStep(wave, inst);
        }))
      return nullptr;
    if (inst.counter == Counter::None)
      return inst.run(wave, inst);

    auto tellAccess = [&](const MemoryAccess &access) HSACO_INLINE_LAMBDA {
      return tell(wave, [&](auto &observer) HSACO_INLINE_LAMBDA {
        return observer.access(wave, inst, access);
      });
    };
    bool isAllowed =
        !inst.bytes || forEachAccess<Lanes>(wave, inst, tellAccess);
    const Instruction *next = isAllowed ? inst.run(wave, inst) : nullptr;
    tell(wave, [&](auto &observer) HSACO_INLINE_LAMBDA {
      observer.afterMemoryStep(wave, inst);
      return true;
    });
    return next;
  }
};
} // namespace

ObserverSet::ObserverSet() = default;
ObserverSet::~ObserverSet() = default;

ObserverList ObserverSet::select(const Dispatch &dispatch, unsigned lanes,
                                 HostIsa host) {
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
      profiler = std::make_unique<Profiler>();
    selected.push_back(profiler.get());
  }

  // The sets of `--check` and of `--profile`.
  auto are = [&](std::initializer_list<Observer *> observers) {
    return equal(selected, observers);
  };
  auto pick = are({checkers.get(), &ranges})
                  ? ObservedBy<Checkers, RangeWatcher>::pick
              : are({profiler.get()}) ? ObservedBy<Profiler>::pick
                                      : ObservedBy<>::pick;
  observedTurn = pick(lanes, host);
  return selected;
}
