// Notices a workgroup that can never finish because its state repeats.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_EXEC_SPINDETECTOR_H
#define HSACO_LIB_EMULATOR_ISA_EXEC_SPINDETECTOR_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

/// Turns are given in a fixed order, so a workgroup that comes back to an
/// earlier state without having looked outside itself will do so forever.
/// Brent's method finds the cycle among samples of the state's hash.
class SpinDetector {
public:
  void reset() { *this = SpinDetector(); }

  /// Called after each round of turns.
  bool repeatsForever(const Group &group, llvm::ArrayRef<Wave> waves,
                      bool allSleep);

  /// See `Workgroup::repeats`.
  uint64_t repeats() const { return matches; }

private:
  uint64_t sampledAtWork = 0, sleeps = 0, clockReads = 0;
  std::optional<uint64_t> remembered;
  /// `Group::globalReads` when that state was last seen.
  uint64_t readsThen = 0;
  uint64_t matches = 0;
  uint64_t samplesSince = 0, samplesToKeep = 1;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_EXEC_SPINDETECTOR_H
