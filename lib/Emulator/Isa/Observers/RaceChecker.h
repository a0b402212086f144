// Finds accesses of different waves to the same memory that nothing orders.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_RACECHECKER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_RACECHECKER_H

#include "Observers/GlobalShadow.h"
#include "Observers/LdsShadow.h"
#include "Observers/UseTracker.h"
#include "Observers/WaitChecker.h"

namespace hsaco::emulator {

/// The shadows find conflicts, and this decides which are races: a write that
/// changes nothing is none, and neither is a load whose value is never used. It
/// also finds LDS that is read while a load into it is under way.
class RaceChecker final : public Observer {
public:
  explicit RaceChecker(const WaitChecker &waits) : waits(waits) {}

  void startWorkgroup(Group &group, llvm::MutableArrayRef<Wave> waves) override;
  HSACO_INLINE bool beforeStep(Wave &wave, const Instruction &inst) override {
    return uses[wave.id].beforeStep(wave, inst);
  }
  bool access(Wave &wave, const Instruction &inst,
              const MemoryAccess &access) override;
  void afterMemoryStep(Wave &, const Instruction &) override {
    global.unlock();
  }
  void wait(Wave &wave, const WaitLimits &) override;
  void passBarrier() override;

private:
  /// A load into LDS that its wave has not waited for.
  struct Transfer {
    MemoryAccess destination;
    Wave *wave;
    const Instruction *inst;
    /// See `WaveCounters::issuedLoads`.
    uint64_t number;
    bool crossedBarrier;
  };

  // These return false after a fault.
  bool checkTransfers(Wave &wave, const Instruction &inst,
                      const MemoryAccess &access);
  bool judgeLoad(Wave &wave, const Instruction &inst,
                 const MemoryAccess &access);
  bool judgeWrite(Wave &wave, const Instruction &inst,
                  const MemoryAccess &access);
  /// Follows the loads that `conflict` is with. Returns one whose value has
  /// been used, or the conflict's own if they are not known any more.
  std::optional<Conflict> findUsedLoad(Wave &writer, const Instruction &write,
                                       Space space, const Conflict &conflict);

  const WaitChecker &waits;
  LdsShadow lds;
  GlobalShadow::Visitor global;
  std::vector<UseTracker> uses;
  std::vector<Transfer> transfers;
  /// Those of the access in hand.
  Conflicts conflicts;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_RACECHECKER_H
