// The emulator's settings, from the environment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_OPTIONS_H
#define HSACO_LIB_EMULATOR_HSA_OPTIONS_H

#include "hsaco/Target/TargetId.h"

namespace hsaco::emulator::hsa {

/// The emulated GPU's size. It bounds the waves that are resident at once, and
/// is the same for every chip and host.
constexpr uint32_t computeUnits = 64, wavesPerComputeUnit = 32;
constexpr uint32_t maxResidentWaves = computeUnits * wavesPerComputeUnit;

struct Options {
  /// No feature is "any".
  TargetId target;
  bool check = false;
  bool statistics = false;
  /// For each dispatch; 0 is no limit.
  double timeoutSeconds = 0;
  unsigned threads = 1;

  static llvm::Expected<Options> fromEnvironment();
};

/// The CPUs in this process's affinity mask.
unsigned availableCpus();

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_OPTIONS_H
