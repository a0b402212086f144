// The interface through which checkers and counters watch a workgroup.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVER_H

#include "Decode/Instruction.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace hsaco::emulator {

struct Group;

/// Where an address leads.
enum class Space : uint8_t { Global, Lds, Private };

/// `Swap` is an atomic exchange, conditional or not. `Atomic` is any other.
enum class Access : uint8_t { Read, Write, Atomic, Swap };

/// What some lanes of a step are about to do to one kind of memory. The
/// addresses have not been checked yet.
struct MemoryAccess {
  uint64_t address(unsigned lane) const {
    return uint64_t(high[hasOneHigh ? 0 : lane]) << 32 | low[lane];
  }

  /// Calls `visit(address, size, firstLane)` for each run of lanes whose bytes
  /// follow or repeat each other, until it returns false.
  template <typename Visit>
  bool forEachRun(Visit visit) const {
    unsigned first = llvm::countr_zero(lanes);
    uint64_t start = address(first), end = start + size;
    if (hasOneHigh && (least == most || isContiguous))
      return visit(start, most - least + uint64_t(size), first);
    for (uint64_t left = lanes & (lanes - 1); left; left &= left - 1) {
      unsigned lane = llvm::countr_zero(left);
      uint64_t next = address(lane);
      if (next - start > end - start) {
        if (!visit(start, end - start, first))
          return false;
        start = end = next;
        first = lane;
      }
      end = std::max(end, next + size);
    }
    return visit(start, end - start, first);
  }

  /// The halves of each lane's address. Only global ones have a high half.
  alignas(64) Row low, high;
  /// The range of `low`. With `hasOneHigh`, `high[0]` serves every lane.
  uint32_t least, most;
  bool hasOneHigh;
  /// Every lane takes part, and has the bytes after those of the one before.
  bool isContiguous;
  /// Never empty. A scalar access has lane 0.
  uint64_t lanes;
  /// The bytes of each lane.
  unsigned size;
  Space space;
  Access kind;
};

/// How many operations of each kind a wait leaves outstanding.
struct WaitLimits {
  std::optional<unsigned> vectorMemory, lds, scalarMemory;
};

/// Belongs to one `Workgroup`, and so to one thread at a time. The functions
/// that return `bool` give false after `Wave::fail`.
///
/// Without observers, waves run a variant of the code that has no such calls.
class Observer {
public:
  virtual ~Observer() = default;

  /// The waves are set up, and none has run.
  virtual void startWorkgroup(Group &, llvm::MutableArrayRef<Wave>) {}
  /// `Workgroup::run` returns, perhaps for the last time.
  virtual void pause() {}

  /// Before each step, no-ops included.
  virtual bool beforeStep(Wave &, const Instruction &) { return true; }
  /// Next, for each access of the step.
  virtual bool access(Wave &, const Instruction &, const MemoryAccess &) {
    return true;
  }
  /// After a step that has a `Counter`, even if it or its access has faulted.
  virtual void afterMemoryStep(Wave &, const Instruction &) {}

  /// The wave waits for its memory operations.
  virtual void wait(Wave &, const WaitLimits &) {}
  /// Every live wave has arrived at a barrier.
  virtual void passBarrier() {}
};

using ObserverList = llvm::ArrayRef<Observer *>;

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVER_H
