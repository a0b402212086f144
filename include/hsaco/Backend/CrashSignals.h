// Whether the compiler may handle the signals of a crash.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_CRASHSIGNALS_H
#define HSACO_BACKEND_CRASHSIGNALS_H

namespace hsaco {

/// By default a compile handles SIGSEGV and the like while it runs, so that a
/// crash in LLVM is an error, and then puts the host's handlers back. With
/// false, the host's handlers stay, and such a crash goes to them. LLVM's fatal
/// errors are diagnostics either way. Takes effect once no compile is running.
void setCatchesCrashSignals(bool catches);

} // namespace hsaco

#endif // HSACO_BACKEND_CRASHSIGNALS_H
