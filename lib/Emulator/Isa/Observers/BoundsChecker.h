// Finds LDS and registers beyond their allocation, which hardware ignores.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_BOUNDSCHECKER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_BOUNDSCHECKER_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

class BoundsChecker final : public Observer {
public:
  bool beforeStep(Wave &wave, const Instruction &inst) override {
    const Operand &dst = inst.dst;
    unsigned end = dst.index + dst.count;
    return end <= wave.vgprCount || !dst.isVector() ||
           dst.index >= vgpr::temporary ||
           (dst.index >= vgpr::firstAgpr &&
            end <= vgpr::firstAgpr + wave.agprCount) ||
           failOnRegister(wave, inst);
  }
  bool access(Wave &wave, const Instruction &inst,
              const MemoryAccess &access) override {
    return access.space != Space::Lds ||
           uint64_t(access.most) + access.size <= wave.group->ldsBytes ||
           checkEachLane(wave, inst, access);
  }

private:
  static bool failOnRegister(Wave &wave, const Instruction &inst);
  static bool checkEachLane(Wave &wave, const Instruction &inst,
                            const MemoryAccess &access);
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_BOUNDSCHECKER_H
