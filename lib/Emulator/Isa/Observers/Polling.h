// Recognises the loads through which waves wait for each other.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_POLLING_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_POLLING_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

/// An atomic load is often the same instruction as a plain one, so this goes by
/// the code around `load`: it is repeated at one address in a loop that stores
/// nothing, leads into such a loop, or starts a compare-and-swap.
bool isPollingLoad(const Wave &wave, const Instruction &load);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_POLLING_H
