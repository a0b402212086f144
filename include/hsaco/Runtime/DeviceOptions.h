// Which device to open, and how.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_DEVICEOPTIONS_H
#define HSACO_RUNTIME_DEVICEOPTIONS_H

#include "hsaco/Target/TargetId.h"

#include <map>
#include <optional>
#include <string>

namespace hsaco {

/// `Auto` takes a GPU if there is one, and else says so and takes the emulator.
enum class DeviceChoice { Auto, Gpu, Emulator };

/// Reads "auto", "gpu" or "emulator".
llvm::Expected<DeviceChoice> parseDeviceChoice(llvm::StringRef text);

struct DeviceOptions {
  DeviceChoice choice = DeviceChoice::Auto;
  /// The chip or target id of each emulated GPU, between commas. Empty means
  /// one gfx942.
  std::string emulatedChip;
  /// The HSA library to open in place of ROCr or the emulator.
  std::string hsaLibrary;
  /// The emulator's checks, those between streams too, and its statistics.
  bool check = false;
  bool stats = false;
  /// The longest that one kernel may run. Zero means no limit.
  double timeoutSeconds = 0;
  /// The stack of each work-item, for a kernel whose need is not known. Without
  /// it the stack is 16 KiB, or less for a launch that would need over 2 GiB.
  std::optional<uint32_t> stackBytes;
  /// Which of the library's devices to open. Without it, the first one, or the
  /// first of `emulatedChip` if the emulator is already running.
  std::optional<unsigned> index;
  /// Keeps the note that no GPU is used off stderr.
  bool isQuiet = false;
  /// Further values in place of the emulator's environment variables, by name.
  std::map<std::string, std::string> emulatorSettings;

  /// Sets an option from text. docs/runtime.md lists the names.
  llvm::Error set(llvm::StringRef name, llvm::StringRef value);

  /// Reads HSACO_DEVICE, HSACO_DEVICE_INDEX, HSACO_HSA_LIBRARY, HSACO_TIMEOUT,
  /// HSACO_STACK_BYTES and the HSACO_EMULATOR_* variables.
  static llvm::Expected<DeviceOptions> fromEnvironment();
};

struct DeviceInfo {
  TargetId target;
  /// The product's name, as the HSA library gives it.
  std::string name;
  std::string hsaLibrary;
  /// Whether `hsaLibrary` is the emulator.
  bool isEmulator;
  unsigned index = 0;
  uint64_t memoryBytes = 0;
  uint32_t computeUnits = 0;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_DEVICEOPTIONS_H
