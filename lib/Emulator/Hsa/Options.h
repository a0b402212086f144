// The emulator's settings, from the environment or from its client.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_OPTIONS_H
#define HSACO_LIB_EMULATOR_HSA_OPTIONS_H

#include "hsaco/Target/TargetId.h"
#include "llvm/ADT/StringMap.h"

#include <vector>

namespace hsaco::emulator::hsa {

/// The emulated GPU's size. It bounds the waves that are resident at once, and
/// is the same for every chip and host.
constexpr uint32_t computeUnits = 64, wavesPerComputeUnit = 32;
constexpr uint32_t maxResidentWaves = computeUnits * wavesPerComputeUnit;

constexpr unsigned maxGpus = 16;

/// Values in place of the environment variables of the same names.
using Settings = llvm::StringMap<std::string>;

struct Options {
  /// One for each GPU. No feature is "any".
  std::vector<TargetId> targets;
  bool check = false;
  bool statistics = false;
  /// See `parseProfileSetting`.
  std::optional<std::string> profile;
  /// For each dispatch; 0 is no limit.
  double timeoutSeconds = 0;
  unsigned threads = 1;
  /// Holds clients to rules that AMD's own runtimes break, has the limits of
  /// the poorest driver, and runs independent work out of order.
  bool isStrict = false;
  bool catchesHostFaults = true;
  /// Of each GPU; 0 is as much as the host can spare.
  uint64_t deviceBytes = 0;

  static llvm::Expected<Options> read(const Settings &overrides);
};

/// The CPUs in this process's affinity mask.
unsigned availableCpus();

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_OPTIONS_H
