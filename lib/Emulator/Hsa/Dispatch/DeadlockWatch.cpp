// Notices a launch that waits for something that will not happen.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/DeadlockWatch.h"

#include "System.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {

constexpr Clock::duration listenerPatience = 2s, spinPatience = 4s;

/// Whether `condition` has held at every call for longer than `patience`.
static bool hasLasted(bool condition, std::optional<Clock::time_point> &since,
                      Clock::duration patience) {
  if (!condition)
    since.reset();
  else if (!since)
    since = Clock::now();
  return since && Clock::now() - *since > patience;
}

bool DeadlockWatch::lacksListener(const Launch &launch) {
  return hasLasted(launch.hostcallBuffer &&
                       !hasListener(launch.hostcallDoorbell) &&
                       launch.hasPendingHostcall(),
                   unheardSince, listenerPatience);
}

void DeadlockWatch::setSpinning(Launch &launch, bool value) {
  if (std::exchange(isSpinning, value) != value)
    launch.spinningWorkers += value ? 1 : -1;
}

bool DeadlockWatch::spinsForever(Launch &launch, ArrayRef<uint64_t> repeats) {
  // A hostcall spins for as long as the host's output is blocked.
  setSpinning(launch, !repeats.empty() && !is_contained(repeats, 0) &&
                          !launch.hostcallBuffer);
  bool isStalled = isSpinning && launch.system.scheduler.isStalled();
  if (!stalledSince || repeats.size() != repeatsWhenStalled.size()) {
    stalledSince.reset();
    repeatsWhenStalled = repeats;
  }
  // States are only sampled, so the counts must also have gone on rising.
  return hasLasted(isStalled, stalledSince, spinPatience) &&
         all_of_zip(repeats, repeatsWhenStalled,
                    [](uint64_t now, uint64_t then) { return now > then + 1; });
}

MaybeRefusal DeadlockWatch::check(Launch &launch, ArrayRef<uint64_t> repeats) {
  if (lacksListener(launch))
    return launch.refusal(HSA_STATUS_ERROR,
                          "deadlock: it waits for a hostcall, and no host "
                          "thread listens to the buffer's doorbell");
  if (!spinsForever(launch, repeats))
    return std::nullopt;
  std::string message =
      "deadlock: every running workgroup waits in a loop for memory that "
      "nothing changes, and the host waits for the kernel";
  if (launch.nextWorkgroup < launch.workgroups)
    message += formatv(
        "; the GPU holds {0} waves, so the other workgroups cannot start",
        maxResidentWaves);
  return launch.refusal(HSA_STATUS_ERROR, message);
}

} // namespace hsaco::emulator::hsa
