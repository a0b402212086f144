// Finds registers that are used before the wait for their load.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_WAITCHECKER_H
#define HSACO_LIB_EMULATOR_ISA_WAITCHECKER_H

#include "Wave.h"

namespace hsaco::emulator {

/// How many operations of each kind a wait leaves outstanding.
struct WaitLimits {
  std::optional<unsigned> vectorMemory, lds, scalarMemory;
};

/// Follows the counters of one wave. Vector memory and LDS answer in order;
/// scalar memory does not, so only a wait for zero covers it.
class WaitChecker {
public:
  /// Forgets all loads.
  void reset() {
    answered = issued;
    pendingBits = 0;
  }

  /// The value for `Instruction::registerBits`.
  static uint64_t registerBits(const Instruction &inst);

  /// Before `inst` runs. Returns false after a fault.
  bool checkOperands(Wave &wave, const Instruction &inst) const {
    return !(inst.registerBits & pendingBits) || checkEachOperand(wave, inst);
  }
  /// After `inst`, which has a counter, has run.
  void issue(const Wave &wave, const Instruction &inst);
  void wait(const WaitLimits &limits);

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

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_WAITCHECKER_H
