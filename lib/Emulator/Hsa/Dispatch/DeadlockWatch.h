// Notices a launch that waits for something that will not happen.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_DEADLOCKWATCH_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_DEADLOCKWATCH_H

#include "Dispatch/Launch.h"

namespace hsaco::emulator::hsa {

/// Watches one worker's part of a launch. The host can end any wait on global
/// memory, so no verdict is certain, and each takes seconds of evidence.
class DeadlockWatch {
public:
  /// `repeats` has the `Workgroup::repeats` of each resident workgroup, or is
  /// empty if more can start.
  MaybeRefusal check(Launch &launch, llvm::ArrayRef<uint64_t> repeats);
  /// Call this before the worker leaves the launch.
  void finish(Launch &launch) { setSpinning(launch, false); }

private:
  bool lacksListener(const Launch &launch);
  bool spinsForever(Launch &launch, llvm::ArrayRef<uint64_t> repeats);
  void setSpinning(Launch &launch, bool value);

  std::optional<Clock::time_point> unheardSince, stalledSince;
  std::vector<uint64_t> repeatsWhenStalled;
  bool isSpinning = false;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_DEADLOCKWATCH_H
