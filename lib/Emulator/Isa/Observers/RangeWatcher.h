// Passes accesses to global memory on to `Dispatch::watchGlobal`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_RANGEWATCHER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_RANGEWATCHER_H

#include "Memory/Addressing.h"

namespace hsaco::emulator {

class RangeWatcher final : public Observer {
public:
  bool access(Wave &wave, const Instruction &inst,
              const MemoryAccess &access) override {
    if (access.space != Space::Global)
      return true;
    return access.forEachRun(
        [&](uint64_t address, uint64_t size, unsigned lane) {
          std::string problem = wave.group->dispatch->watchGlobal(
              {address, size, access.kind != Access::Read,
               access.kind >= Access::Atomic});
          if (problem.empty())
            return true;
          wave.fail(inst, Fault::Kind::GlobalRace, std::move(problem), lane);
          recordFaultingAccess(wave, address, access.size, access.kind);
          return false;
        });
  }
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_RANGEWATCHER_H
