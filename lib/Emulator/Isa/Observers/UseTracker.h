// Finds out whether a wave does anything with a value that it has loaded.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_USETRACKER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_USETRACKER_H

#include "Exec/Wave.h"

#include "llvm/ADT/DenseMap.h"

namespace hsaco::emulator {

/// A load that is a bug if its result matters. The compiler moves loads out of
/// conditions and widens them, so that not every racing load is one.
struct SuspectLoad {
  const Instruction *inst;
  /// The lanes, and the registers of its destination, that are in doubt.
  uint64_t lanes;
  uint32_t words;
  Fault fault;
  std::optional<unsigned> lane;
};

/// Follows suspect values through the registers of one wave, lane by lane,
/// until they are overwritten or are used: stored, made into an address or a
/// branch, or passed to another lane. It keeps the wave's last steps, since a
/// load can become suspect later.
class UseTracker {
public:
  void reset() {
    position = 0;
    followed.clear();
  }
  /// Identifies the step that was last seen.
  uint64_t now() const { return position; }

  /// Returns false after the fault of a suspect load that `inst` uses.
  HSACO_INLINE bool beforeStep(Wave &wave, const Instruction &inst) {
    uint64_t start = position;
    history[position++ % capacity] = {uintptr_t(&inst), wave.exec()};
    if (inst.dataflow > Dataflow::Lanewise)
      history[position++ % capacity] = decidingValues(wave, inst);
    return followed.empty() || follow(wave, start);
  }

  /// `load` was the step at `when`. Returns true if its value has been used
  /// since, or if that was too long ago to tell. Else it is followed from now
  /// on.
  bool suspect(SuspectLoad load, uint64_t when);

private:
  /// A step and its EXEC. Where `Dataflow` needs values, they are the next
  /// entry.
  struct Entry {
    uint64_t first, second;
  };
  struct Followed {
    SuspectLoad load;
    /// By register: the lanes of a VGPR, or the bits of an SGPR, that depend on
    /// it.
    llvm::SmallDenseMap<unsigned, uint64_t, 8> taint;
  };
  class Propagation;
  static constexpr size_t capacity = 8192, mostFollowed = 8;

  static Entry decidingValues(const Wave &wave, const Instruction &inst) {
    if (inst.dataflow == Dataflow::ScalarSelect)
      return {wave.sgprs[sgpr::scc], 0};
    return {wave.scalar<uint64_t>(
                inst.src[inst.dataflow == Dataflow::Select ? 2 : 0]),
            inst.dataflow == Dataflow::Select
                ? 0
                : wave.scalar<uint64_t>(inst.src[1])};
  }
  bool follow(Wave &wave, uint64_t from);
  /// Applies the steps from `from` on. Returns whether one uses the value.
  bool replay(Followed &value, uint64_t from) const;

  // Not initialised, so that only the part that is used costs memory.
  std::unique_ptr<Entry[]> history{new Entry[capacity]};
  uint64_t position = 0;
  std::vector<Followed> followed;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_USETRACKER_H
