// Chooses between ROCr and the emulator: the only code that tells them apart.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_DEVICESELECTION_H
#define HSACO_LIB_RUNTIME_DEVICESELECTION_H

#include "Agent.h"

namespace hsaco {

/// The first GPU of the library that `options` leads to. Says so on stderr if
/// that is the emulator for want of a GPU.
llvm::Expected<Agent> selectAgent(const DeviceOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_DEVICESELECTION_H
