// Chooses between ROCr and the emulator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_DEVICESELECTION_H
#define HSACO_LIB_RUNTIME_DEVICESELECTION_H

#include "Agent.h"

namespace hsaco {

struct Selection {
  /// Of one library, which has been started. Not empty.
  std::vector<Agent> agents;
  /// Set if a GPU was looked for in vain.
  std::string whyNoGpu;
  /// Whether the machine has an AMD GPU all the same.
  bool hasUnusableGpu = false;
  /// What was asked for.
  DeviceChoice choice = DeviceChoice::Auto;
  std::string emulatedChip;
};

/// The GPUs of the library that `options` leads to. One thread at a time.
llvm::Expected<Selection> selectAgents(const DeviceOptions &options);

/// The targets that a list of chips between commas names.
llvm::Expected<std::vector<TargetId>> parseChipList(llvm::StringRef list);

/// Whether a folder like /sys/bus/pci/devices lists a GPU of AMD's.
bool listsAmdGpu(llvm::StringRef pciFolder);

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_DEVICESELECTION_H
