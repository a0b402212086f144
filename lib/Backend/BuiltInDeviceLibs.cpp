// Embeds the device libs that the build found.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/DeviceLibs.h"
#include "hsaco/rocm_config.h"

using namespace hsaco;

#if HSACO_HAVE_ROCM

static constexpr char ocml[] =
#include "ocml.inc"
    ;
static constexpr char ockl[] =
#include "ockl.inc"
    ;
static constexpr char license[] =
#include "license.inc"
    ;

std::optional<BuiltInDeviceLibs> hsaco::builtInDeviceLibs() {
  return BuiltInDeviceLibs{
      {ocml, sizeof(ocml) - 1}, {ockl, sizeof(ockl) - 1}, license};
}

#else

std::optional<BuiltInDeviceLibs> hsaco::builtInDeviceLibs() {
  return std::nullopt;
}

#endif
