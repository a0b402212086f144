// All that the devices of one HSA library share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_SYSTEMSTATE_H
#define HSACO_LIB_RUNTIME_SYSTEMSTATE_H

#include "DeviceSelection.h"
#include "Scheduler.h"
#include "Staging.h"

namespace hsaco {

/// It outlives the library's shutdown for as long as a handle refers to it.
struct SystemState {
  SystemState(Selection selection, bool checks);
  ~SystemState();

  /// Guards opening and closing, and the last two fields.
  static std::recursive_mutex &lifetimeMutex();
  /// In the child of a `fork` none of the library's threads exist, and any lock
  /// may be held for good, so nothing else may be touched.
  llvm::Error checkNotForked() const;

  const Selection selection;
  const HsaLibrary &hsa;
  /// Says why no GPU is used, if one was looked for.
  const std::string note;
  const std::unique_ptr<HazardChecker> hazards;
  Memory memory;
  StagingPool staging{memory};
  /// One for each agent, open or not.
  std::deque<DeviceState> devices;
  Scheduler scheduler{hsa, memory, devices};
  std::atomic<bool> isForked = false;

  unsigned users = 0;
  /// By index; null if it is not open.
  std::vector<std::shared_ptr<Device>> openDevices;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_SYSTEMSTATE_H
