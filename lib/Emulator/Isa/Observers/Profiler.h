// The observer that fills in `Dispatch::profile`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_PROFILER_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_PROFILER_H

#include "Observers/Observer.h"

#include <memory>

namespace hsaco::emulator {

std::unique_ptr<Observer> makeProfiler();

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_PROFILER_H
