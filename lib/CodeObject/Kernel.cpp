// A kernel's problems and its occupancy.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Kernel.h"
#include "hsaco/Target/Error.h"
#include "hsaco/Target/WaveLimit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;

void Kernel::report(Problem::Severity severity, const Twine &message) {
  // Mangled names run to kilobytes, and a kernel can have many problems.
  constexpr size_t longestName = 256;
  StringRef shown = StringRef(name).take_front(longestName);
  problems.push_back(
      {severity, ("kernel '" + shown +
                  (name.size() > longestName ? "...': " : "': ") + message)
                     .str()});
}

Error Kernel::checkLaunchable() const {
  for (const Problem &problem : problems)
    if (problem.severity != Problem::Severity::Warning)
      return makeError("{0}", problem.message);
  return Error::success();
}

Occupancy hsaco::estimateOccupancy(const Kernel &kernel, const Chip &chip) {
  WaveLimit limit =
      limitWaves(chip, {kernel.waveSize, kernel.vgprs, kernel.sgprs,
                        kernel.ldsBytes, kernel.blockLimit});
  return {limit.waves, limit.maxWaves, limit.cause};
}
