// What the pattern of a wave's addresses costs in LDS and in global memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_ACCESSCOST_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_ACCESSCOST_H

#include "Observers/Observer.h"
#include "hsaco/Target/ChipTraits.h"

namespace hsaco::emulator {

struct AccessCost {
  /// LDS serves an access in phases, each for a fixed group of lanes. A phase
  /// takes as many passes as the most distinct words that it wants of one bank.
  /// These are the passes beyond one for each phase.
  unsigned bankConflicts = 0;
  /// In global memory: the distinct bytes, and those of the cache lines that
  /// hold them.
  unsigned usedBytes = 0, fetchedBytes = 0;
};

AccessCost costOf(const ChipTraits &traits, const MemoryAccess &access);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_ACCESSCOST_H
