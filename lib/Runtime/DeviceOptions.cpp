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
  for (const char *name : {"HSACO_EMULATOR_TIMEOUT", "HSACO_TIMEOUT"}) {
    double &seconds = options.timeoutSeconds;
    if (StringRef text = variable(name);
        !text.empty() &&
        (!to_float(text, seconds) || !std::isfinite(seconds) || seconds < 0))
      return makeError("{0} is '{1}', which is not a number of seconds", name,
                       text);
  }
  if (StringRef text = variable("HSACO_STACK_BYTES");
      !text.empty() && !to_integer(text, options.stackBytes, 10))
    return makeError("HSACO_STACK_BYTES is '{0}', which is not a number of "
                     "bytes",
                     text);
  return options;
}
