// The emulator's settings, from the environment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Options.h"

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

static StringRef variable(const char *name) { return std::getenv(name); }

static Expected<TargetId> readTarget() {
  StringRef text = variable("HSACO_EMULATOR_CHIP");
  Expected<TargetId> target = TargetId::parse(text.empty() ? "gfx942" : text);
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

static Error readFlag(const char *name, bool &flag) {
  StringRef text = variable(name);
  if (!text.empty() && text != "0" && text != "1")
    return makeError("{0} must be 0 or 1, not '{1}'", name, text);
  flag = text == "1";
  return Error::success();
}

unsigned availableCpus() {
  static const unsigned count = hardware_concurrency().compute_thread_count();
  return count;
}

Expected<Options> Options::fromEnvironment() {
  Expected<TargetId> target = readTarget();
  if (!target)
    return target.takeError();
  Options options{*target};
  if (Error error = readFlag("HSACO_EMULATOR_CHECK", options.check))
    return error;
  if (Error error = readFlag("HSACO_EMULATOR_STATS", options.statistics))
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
