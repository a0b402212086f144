// Finds registers that are used before the wait for their load.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_WAITCHECKER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_WAITCHECKER_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

/// Follows the counters of one wave. Vector memory and LDS answer in order;
/// scalar memory does not, so only a wait for zero covers it.
class WaveCounters {
public:
  /// Forgets all loads.
  void reset() {
    answered = issued;
    pendingBits = 0;
  }

  /// Before `inst` runs. Returns false after a fault.
  bool checkOperands(Wave &wave, const Instruction &inst) const {
    return !(inst.registerBits & pendingBits) || checkEachOperand(wave, inst);
  }
  /// After `inst`, which has a counter, has run.
  void issue(const Wave &wave, const Instruction &inst, bool reachedLds);
  void wait(const WaitLimits &limits);

  /// How many vector memory operations have been issued, and waited for.
  uint64_t issuedLoads() const {
    return issued[unsigned(Counter::VectorMemory)];
  }
  uint64_t answeredLoads() const {
    return answered[unsigned(Counter::VectorMemory)];
  }

private:
  struct Load {
    /// Its position among the operations of its counter, from 1.
    uint64_t number = 0;
    const Instruction *inst = nullptr;
    Counter counter = Counter::VectorMemory;
  };

  bool checkEachOperand(Wave &wave, const Instruction &inst) const;
  static unsigned slotOf(const Operand &operand) {
    return operand.index + (operand.isVector() ? sgpr::count : 0);
  }

  /// By counter. They go on from one workgroup to the next.
  std::array<uint64_t, 3> issued{}, answered{};
  /// Includes the `registerBits` of every load that has not been answered.
  uint64_t pendingBits = 0;
  /// By counter and by number modulo `recent`: the bits of that load.
  static constexpr unsigned recent = 64;
  std::array<std::array<uint64_t, recent>, 3> recentBits{};
  /// The last load into each register.
  std::array<Load, sgpr::count + vgpr::count> loads;
};

class WaitChecker final : public Observer {
public:
  /// The value for `Instruction::registerBits`.
  static uint64_t registerBits(const Instruction &inst);
  /// The instruction that waits for `counter`, for reports.
  static llvm::StringRef waitName(const ChipTraits &traits, Counter counter);

  const WaveCounters &countersOf(const Wave &wave) const {
    return counters[wave.id];
  }

  void startWorkgroup(Group &, llvm::MutableArrayRef<Wave> waves) override;
  bool beforeStep(Wave &wave, const Instruction &inst) override {
    return counters[wave.id].checkOperands(wave, inst);
  }
  bool access(Wave &, const Instruction &,
              const MemoryAccess &access) override {
    reachedLds |= access.space == Space::Lds;
    return true;
  }
  void afterMemoryStep(Wave &wave, const Instruction &inst) override {
    counters[wave.id].issue(wave, inst, std::exchange(reachedLds, false));
  }
  void wait(Wave &wave, const WaitLimits &limits) override {
    counters[wave.id].wait(limits);
  }

private:
  std::vector<WaveCounters> counters;
  /// The address of a flat access decides which counter guards it.
  bool reachedLds = false;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_WAITCHECKER_H
