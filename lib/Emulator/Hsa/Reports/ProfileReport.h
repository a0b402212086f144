// Collects the profile of a process's kernels, by source line.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_REPORTS_PROFILEREPORT_H
#define HSACO_LIB_EMULATOR_HSA_REPORTS_PROFILEREPORT_H

#include "Dispatch/Launch.h"

#include "hsaco/Emulator/Isa/Profile.h"

namespace hsaco::emulator::hsa {

/// Reads HSACO_EMULATOR_PROFILE. Returns nothing for no profile, an empty
/// string for stderr, and else the absolute path of a file that can be written.
llvm::Expected<std::optional<std::string>>
parseProfileSetting(llvm::StringRef text);

/// Counts a launch that has passed its checks. Returns its `Dispatch::profile`.
Profile *profileFor(const Launch &launch, const Chip &chip);

/// What has run since the last call.
std::string takeProfileJson();

/// Prints what has run since the last call, or with a `path` writes all that
/// the process has run.
/// Unless `isFinal`, it leaves out code that is still loaded.
void reportProfile(llvm::StringRef path, bool isFinal);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_REPORTS_PROFILEREPORT_H
