// The ROCm device libs that are built in, and the constants that steer them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_DEVICELIBS_H
#define HSACO_BACKEND_DEVICELIBS_H

#include "hsaco/Backend/FloatModes.h"
#include "hsaco/Target/Target.h"

#include <optional>

namespace hsaco {

struct BuiltInDeviceLibs {
  /// Bitcode.
  llvm::StringRef ocml, ockl;
  /// The notice that their licence asks to be kept with them.
  llvm::StringRef license;
};

/// None in a build without ROCm.
std::optional<BuiltInDeviceLibs> builtInDeviceLibs();

/// The value of a control constant such as `__oclc_ISA_version`, or none for
/// another name. They are computed because no release of the libraries has a
/// control file for every chip.
std::optional<uint32_t> controlConstant(llvm::StringRef name,
                                        const Target &target, bool fastMath,
                                        FloatModes modes = {});

} // namespace hsaco

#endif // HSACO_BACKEND_DEVICELIBS_H
