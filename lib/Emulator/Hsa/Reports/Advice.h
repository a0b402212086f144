// What to do about a bad address, in the terms of the program's own API.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_REPORTS_ADVICE_H
#define HSACO_LIB_EMULATOR_HSA_REPORTS_ADVICE_H

#include "llvm/ADT/StringRef.h"

namespace hsaco::emulator::hsa {

struct Advice {
  /// For a kernel that uses plain host memory, or the host's address of
  /// registered memory, and for a host that uses device memory.
  llvm::StringRef unregistered, hostAddress, deviceMemory;
};

/// Judges by the libraries in the process.
const Advice &adviceForClient();

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_REPORTS_ADVICE_H
