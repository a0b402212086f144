// What operations across the lanes of a wave have in common.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_LANES_H
#define HSACO_LIB_REFERENCE_LANES_H

#include "Decoder.h"

namespace hsaco::reference {

/// The active threads of one wave.
class Wave {
public:
  Wave(Workgroup &group, unsigned first, Threads threads, SiteId site)
      : group(group), first(first), threads(threads), site(site) {
    for (unsigned thread : threads)
      activeMask |= uint64_t(1) << (thread - first);
  }

  auto lanes() const {
    return llvm::map_range(
        threads, [first = first](unsigned thread) { return thread - first; });
  }
  unsigned firstActiveLane() const { return threads.front() - first; }
  bool isActive(uint64_t lane) const {
    return lane < 64 && activeMask >> lane & 1;
  }
  /// Undefined unless the lane is active.
  Scalar read(Slot slot, int64_t lane) const {
    return isActive(lane)
               ? group[slot][first + lane]
               : Scalar{0, Doubt::undefined(Cause::InactiveLane, site, lane)};
  }
  /// Does nothing unless the lane is active.
  void write(Slot slot, unsigned lane, Scalar value) const {
    if (isActive(lane))
      group[slot][first + lane] = value;
  }
  /// Fails unless all of the wave's threads are active.
  bool requireAll(const llvm::Twine &what) const {
    return group.requireConverged(site, what, "wave", threads, first,
                                  group.waveSize);
  }

  Workgroup &group;
  const unsigned first;
  const Threads threads;
  const SiteId site;

private:
  uint64_t activeMask = 0;
};

/// Emits `fn(wave)` for each wave that has an active thread.
template <typename Fn>
void emitForEachWave(Decoder &d, Fn fn) {
  d.emit([=, site = d.site()](Workgroup &group) {
    group.forEachWave([&](unsigned first, Threads threads) {
      fn(Wave(group, first, threads, site));
    });
  });
}

/// The current operation's first result is `value` in the lane that
/// `sourceOf(lane)` names.
template <typename Fn>
void emitPermutation(Decoder &d, mlir::Value value, Fn sourceOf) {
  emitForEachWave(d, [=, from = d.slot(value), to = d.slot(d.op->getResult(0)),
                      count = d.width(value)](const Wave &wave) {
    for (unsigned lane : wave.lanes())
      for (unsigned i = 0; i < count; ++i)
        wave.write(to + i, lane, wave.read(from + i, sourceOf(lane)));
  });
}

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_LANES_H
