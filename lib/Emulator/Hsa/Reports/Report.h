// What the emulator writes to stderr.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_REPORTS_REPORT_H
#define HSACO_LIB_EMULATOR_HSA_REPORTS_REPORT_H

#include "Dispatch/Queue.h"

namespace hsaco::emulator::hsa {

/// Writes "error: message" in one piece, and returns the status.
hsa_status_t report(const Refusal &refusal);
/// The same, unless there is a `handler` to give the message to.
hsa_status_t report(const Refusal &refusal, ReportHandler handler);
void redirectThreadReports(ReportHandler handler);

/// The report for a workgroup that has faulted.
Failure describeFault(const Launch &launch, const Workgroup &workgroup,
                      std::array<uint32_t, 3> id);
/// The report for a workgroup that is stopped from outside.
Failure describeStop(const Launch &launch, const Workgroup &workgroup,
                     std::array<uint32_t, 3> id, Refusal reason);

Statistics &operator+=(Statistics &total, const Statistics &part);
/// Writes the totals of each kernel of `executable` that has run, and resets
/// them.
void printStatistics(Executable &executable);

/// Replaces the terminal's last line with `text`, or just erases it.
void showProgress(llvm::StringRef text);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_REPORTS_REPORT_H
