// Starting the emulator's threads, and waiting without a lock.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_THREADS_H
#define HSACO_LIB_EMULATOR_HSA_THREADS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

namespace hsaco::emulator::hsa {

using Clock = std::chrono::steady_clock;

/// A counter of changes that threads can sleep on. To miss none, read
/// `current`, then test the condition, then `wait`.
class alignas(64) Event {
public:
  uint32_t current() const { return changes.load(); }
  void notify();
  /// Returns when `current()` is not `seen`, after `limit`, or early.
  void wait(uint32_t seen,
            std::chrono::nanoseconds limit = std::chrono::hours(1));

private:
  std::atomic<uint32_t> changes{0}, sleepers{0};
};

/// Polls `done` for about as long as a sleep and a wake-up would take.
bool spinBriefly(llvm::function_ref<bool()> done);

/// Starts a thread with a name for debuggers and the default rounding mode.
std::thread startThread(const char *name, std::function<void()> body);
/// Whether `startThread` made the calling thread.
bool isEmulatorThread();

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_THREADS_H
