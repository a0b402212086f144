// Fills in the byte counts of `Statistics`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_TRAFFICCOUNTER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_TRAFFICCOUNTER_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

class TrafficCounter final : public Observer {
public:
  bool access(Wave &wave, const Instruction &,
              const MemoryAccess &access) override {
    uint64_t bytes = uint64_t(llvm::popcount(access.lanes)) * access.size;
    auto count = [&](uint64_t &read, uint64_t &written) {
      read += access.kind != Access::Write ? bytes : 0;
      written += access.kind != Access::Read ? bytes : 0;
    };
    Statistics &total = wave.group->statistics;
    if (access.space == Space::Global)
      count(total.globalBytesRead, total.globalBytesWritten);
    else if (access.space == Space::Lds)
      count(total.ldsBytesRead, total.ldsBytesWritten);
    else
      count(total.privateBytesRead, total.privateBytesWritten);
    return true;
  }
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_TRAFFICCOUNTER_H
