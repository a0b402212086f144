// Finds LDS and registers beyond their allocation, which hardware ignores.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_BOUNDSCHECKER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_BOUNDSCHECKER_H

#include "Observers/Observer.h"

namespace hsaco::emulator {

class BoundsChecker final : public Observer {
public:
  bool beforeStep(Wave &wave, const Instruction &inst) override;
  bool access(Wave &wave, const Instruction &inst,
              const MemoryAccess &access) override;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_BOUNDSCHECKER_H
