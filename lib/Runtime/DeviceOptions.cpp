// Device options from the environment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/DeviceOptions.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <cstdlib>

using namespace llvm;
using namespace hsaco;

Expected<DeviceChoice> hsaco::parseDeviceChoice(StringRef text) {
  if (text == "auto")
    return DeviceChoice::Auto;
  if (text == "gpu")
    return DeviceChoice::Gpu;
  if (text == "emulator")
    return DeviceChoice::Emulator;
  return makeError("unknown device '{0}'; it must be auto, gpu or emulator",
                   text);
}

static Error readSeconds(StringRef name, StringRef text, double &seconds) {
  if (!to_float(text, seconds) || !std::isfinite(seconds) || seconds < 0)
    return makeError("{0} is '{1}', which is not a number of seconds", name,
                     text);
  return Error::success();
}

static Error readNumber(StringRef name, StringRef text, StringRef meaning,
                        std::optional<uint32_t> &number) {
  uint32_t value = 0;
  if (!to_integer(text, value, 10))
    return makeError("{0} is '{1}', which is not {2}", name, text, meaning);
  number = value;
  return Error::success();
}

static Error readFlag(StringRef name, StringRef text, bool &flag) {
  if (text != "0" && text != "1")
    return makeError("{0} must be 0 or 1, not '{1}'", name, text);
  flag = text == "1";
  return Error::success();
}

Error DeviceOptions::set(StringRef name, StringRef value) {
  static constexpr StringLiteral emulatorOptions[] = {
      "memory", "profile", "segv-handler", "strict", "threads"};
  if (name == "device")
    return parseDeviceChoice(value).moveInto(choice);
  if (name == "index")
    return readNumber(name, value, "a device's number", index);
  if (name == "stack-bytes")
    return readNumber(name, value, "a number of bytes", stackBytes);
  if (name == "timeout")
    return readSeconds(name, value, timeoutSeconds);
  if (name == "check")
    return readFlag(name, value, check);
  if (name == "stats")
    return readFlag(name, value, stats);
  if (name == "chip") {
    emulatedChip = value;
  } else if (name == "hsa-library") {
    hsaLibrary = value;
  } else if (is_contained(emulatorOptions, name)) {
    std::string variable = "HSACO_EMULATOR_" + name.upper();
    replace(variable, '-', '_');
    emulatorSettings[variable] = value;
  } else {
    return makeError(
        "unknown option '{0}'; the options are device, index, "
        "chip, hsa-library, check, stats, timeout, stack-bytes, {1}",
        name, join(ArrayRef(emulatorOptions), ", "));
  }
  return Error::success();
}

static StringRef variable(const char *name) { return std::getenv(name); }

static bool isSwitchedOn(const char *name) {
  return !variable(name).empty() && variable(name) != "0";
}

Expected<DeviceOptions> DeviceOptions::fromEnvironment() {
  DeviceOptions options;
  if (StringRef text = variable("HSACO_DEVICE"); !text.empty())
    if (Error error = parseDeviceChoice(text).moveInto(options.choice))
      return makeError("HSACO_DEVICE: {0}", toString(std::move(error)));
  options.hsaLibrary = variable("HSACO_HSA_LIBRARY");
  options.emulatedChip = variable("HSACO_EMULATOR_CHIP");
  options.check = isSwitchedOn("HSACO_EMULATOR_CHECK");
  options.stats = isSwitchedOn("HSACO_EMULATOR_STATS");
  for (const char *name : {"HSACO_EMULATOR_TIMEOUT", "HSACO_TIMEOUT"})
    if (StringRef text = variable(name); !text.empty())
      if (Error error = readSeconds(name, text, options.timeoutSeconds))
        return error;
  if (StringRef text = variable("HSACO_STACK_BYTES"); !text.empty())
    if (Error error = readNumber("HSACO_STACK_BYTES", text, "a number of bytes",
                                 options.stackBytes))
      return error;
  if (StringRef text = variable("HSACO_DEVICE_INDEX"); !text.empty())
    if (Error error = readNumber("HSACO_DEVICE_INDEX", text,
                                 "a device's number", options.index))
      return error;
  return options;
}
