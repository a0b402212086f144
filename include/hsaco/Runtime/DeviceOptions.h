// Which device to open, and how.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_DEVICEOPTIONS_H
#define HSACO_RUNTIME_DEVICEOPTIONS_H

#include "hsaco/Target/TargetId.h"

#include <string>

namespace hsaco {

/// `Auto` takes a GPU if there is one, and else says so and takes the emulator.
enum class DeviceChoice { Auto, Gpu, Emulator };

/// Reads "auto", "gpu" or "emulator".
llvm::Expected<DeviceChoice> parseDeviceChoice(llvm::StringRef text);

struct DeviceOptions {
  DeviceChoice choice = DeviceChoice::Auto;
  /// The emulator's chip or target id. Empty means gfx942.
  std::string emulatedChip;
  /// The HSA library to open in place of ROCr or the emulator.
  std::string hsaLibrary;
  /// The emulator's race and wait-count checks, and its statistics.
  bool check = false;
  bool stats = false;
  /// The longest that one kernel may run. Zero means no limit.
  double timeoutSeconds = 0;
  /// The stack of each work-item, for a kernel whose need is not known.
  uint32_t stackBytes = 16 * 1024;

  /// Reads HSACO_DEVICE, HSACO_HSA_LIBRARY, HSACO_TIMEOUT, HSACO_STACK_BYTES
  /// and the HSACO_EMULATOR_* variables.
  static llvm::Expected<DeviceOptions> fromEnvironment();
};

struct DeviceInfo {
  TargetId target;
  /// The product's name, as the HSA library gives it.
  std::string name;
  std::string hsaLibrary;
  /// Whether `hsaLibrary` is the emulator.
  bool isEmulator;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_DEVICEOPTIONS_H
