// Starts independent work in the opposite order of its submission.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_SHUFFLER_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_SHUFFLER_H

#include "Threads.h"

#include <condition_variable>
#include <mutex>
#include <vector>

namespace hsaco::emulator::hsa {

/// Short kernels would otherwise finish in program order, and so hide a missing
/// dependency between queues. Work that could start is held until the host
/// waits, and then released newest first, each part once the last has settled.
/// Nothing is held for long, so a host that only polls still sees progress.
class Shuffler {
public:
  explicit Shuffler(std::function<bool()> isSettled)
      : isSettled(std::move(isSettled)) {}
  ~Shuffler() { stop(); }

  /// `release` is called later, with no lock held.
  void hold(std::function<void()> release);
  void onHostWait();
  void stop();

private:
  void run();

  const std::function<bool()> isSettled;
  std::mutex mutex;
  std::condition_variable changed;
  /// Oldest first.
  std::vector<std::function<void()>> held;
  Clock::time_point firstHeld;
  /// The host has begun a wait since the last batch was taken.
  bool hasWaiter = false;
  bool isReleasing = false, isStopping = false;
  std::thread thread;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_SHUFFLER_H
