// Holds work back, and releases it newest first.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Shuffler.h"

using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {

constexpr Clock::duration longestHold = 50ms, longestTurn = 20ms;

void Shuffler::hold(std::function<void()> release) {
  std::lock_guard guard(mutex);
  if (isStopping)
    return;
  if (held.empty())
    firstHeld = Clock::now();
  held.push_back(std::move(release));
  if (!thread.joinable())
    thread = startThread("hsaco-shuffler", [this] { run(); });
}

void Shuffler::onHostWait() {
  std::unique_lock guard(mutex);
  if (held.empty())
    return;
  if (held.size() > 1 || isReleasing) {
    hasWaiter = true;
    return changed.notify_one();
  }
  std::function<void()> only = std::move(held.back());
  held.clear();
  guard.unlock();
  only();
}

void Shuffler::stop() {
  std::unique_lock guard(mutex);
  isStopping = true;
  held.clear();
  guard.unlock();
  changed.notify_one();
  if (thread.joinable())
    thread.join();
}

void Shuffler::run() {
  std::unique_lock guard(mutex);
  while (!isStopping) {
    if (!std::exchange(hasWaiter, false) &&
        (held.empty() || Clock::now() - firstHeld < longestHold)) {
      changed.wait_for(guard, longestHold / 4);
      continue;
    }
    std::vector<std::function<void()>> batch = std::exchange(held, {});
    isReleasing = true;
    guard.unlock();
    for (; !batch.empty(); batch.pop_back()) {
      batch.back()();
      // What is still running after its turn may be waiting for the rest.
      Clock::time_point end = Clock::now() + longestTurn;
      while (batch.size() > 1 && !spinBriefly(isSettled) && Clock::now() < end)
        std::this_thread::sleep_for(100us);
    }
    guard.lock();
    isReleasing = false;
  }
}

} // namespace hsaco::emulator::hsa
