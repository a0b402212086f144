// The emulator's settings, from the environment or from its client.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Options.h"
#include "Reports/ProfileReport.h"

#include "hsaco/Emulator/Isa/Workgroup.h"
#include "hsaco/Target/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

#include <cmath>

using namespace llvm;

namespace hsaco::emulator::hsa {

/// Each thread needs a compute unit, which holds the largest workgroup.
constexpr unsigned maxThreads = computeUnits;
static_assert(maxBlockSize / 32 <= wavesPerComputeUnit);

static Expected<TargetId> readTarget(StringRef text) {
  Expected<TargetId> target = TargetId::parse(text);
  if (!target || !Program::supports(*target->chip)) {
    SmallVector<StringRef> names;
    for (const Chip &chip : Chip::all())
      if (Program::supports(chip))
        names.push_back(chip.name);
    std::string reason = target ? "" : ": " + toString(target.takeError());
    return makeError("cannot emulate '{0}' (HSACO_EMULATOR_CHIP){1}\n"
                     "  the emulator runs {2}",
                     text, reason, join(names, ", "));
  }
  if (target->sramEcc == FeatureSetting::Any)
    target->sramEcc = FeatureSetting::On;
  if (target->xnack == FeatureSetting::Any)
    target->xnack = FeatureSetting::Off;
  return target;
}

static Error readFlag(const char *name, StringRef text, bool &flag) {
  if (!text.empty() && text != "0" && text != "1")
    return makeError("{0} must be 0 or 1, not '{1}'", name, text);
  if (!text.empty())
    flag = text == "1";
  return Error::success();
}

static Error readSize(const char *name, StringRef text, uint64_t &bytes) {
  if (text.empty())
    return Error::success();
  StringRef unit = text;
  if (!unit.consumeInteger(10, bytes)) {
    unit.consume_back("iB") || unit.consume_back("B");
    size_t power =
        unit.size() == 1 ? StringRef("KMGT").find_insensitive(unit) : 0;
    if (unit.size() <= 1 && power != StringRef::npos && bytes) {
      bytes =
          SaturatingMultiply(bytes, uint64_t(1) << 10 * (power + unit.size()));
      return Error::success();
    }
  }
  return makeError("{0} must be a size such as 512M or 4G, not '{1}'", name,
                   text);
}

unsigned availableCpus() {
  static const unsigned count = hardware_concurrency().compute_thread_count();
  return count;
}

Expected<Options> Options::read(const Settings &overrides) {
  auto variable = [&](const char *name) -> StringRef {
    auto found = overrides.find(name);
    return found != overrides.end() ? found->second.c_str() : std::getenv(name);
  };
  Options options;
  StringRef chips = variable("HSACO_EMULATOR_CHIP");
  for (StringRef chip : split(chips.empty() ? "gfx942" : chips, ',')) {
    Expected<TargetId> target = readTarget(chip);
    if (!target)
      return target.takeError();
    options.targets.push_back(*target);
  }
  if (options.targets.size() > maxGpus)
    return makeError(
        "cannot emulate {0} GPUs (HSACO_EMULATOR_CHIP); the most is {1}",
        options.targets.size(), maxGpus);
  for (auto [name, flag] :
       {std::pair{"HSACO_EMULATOR_CHECK", &options.check},
        {"HSACO_EMULATOR_STATS", &options.statistics},
        {"HSACO_EMULATOR_STRICT", &options.isStrict},
        {"HSACO_EMULATOR_SEGV_HANDLER", &options.catchesHostFaults}})
    if (Error error = readFlag(name, variable(name), *flag))
      return error;
  if (Error error =
          readSize("HSACO_EMULATOR_MEMORY", variable("HSACO_EMULATOR_MEMORY"),
                   options.deviceBytes))
    return error;

  if (Error error = parseProfileSetting(variable("HSACO_EMULATOR_PROFILE"))
                        .moveInto(options.profile))
    return error;

  StringRef timeout = variable("HSACO_EMULATOR_TIMEOUT");
  if (!timeout.empty() &&
      (timeout.getAsDouble(options.timeoutSeconds) ||
       !std::isfinite(options.timeoutSeconds) || options.timeoutSeconds < 0))
    return makeError(
        "HSACO_EMULATOR_TIMEOUT must be a number of seconds, not '{0}'",
        timeout);

  StringRef threads = variable("HSACO_EMULATOR_THREADS");
  options.threads = std::min(availableCpus(), maxThreads);
  if (!threads.empty() && (threads.getAsInteger(10, options.threads) ||
                           options.threads < 1 || options.threads > maxThreads))
    return makeError("HSACO_EMULATOR_THREADS must be 1 to {0}, not '{1}'",
                     maxThreads, threads);
  return options;
}

} // namespace hsaco::emulator::hsa
