// The thread that delivers failures and watches the clock.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/Monitor.h"

#include "Reports/Report.h"
#include "System.h"
#include "llvm/Support/FormatVariadic.h"

#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {

void Monitor::start() {
  thread = startThread("hsaco-monitor", [this] { run(); });
}

void Monitor::stop() {
  {
    std::lock_guard guard(mutex);
    isStopping = true;
  }
  changed.notify_one();
  thread.join();
  showProgress("");
}

void Monitor::raise(std::shared_ptr<Queue> queue, Failure failure,
                    std::shared_ptr<const Launch> launch) {
  std::lock_guard guard(mutex);
  failures.push_back({std::move(queue), std::move(failure), std::move(launch)});
  changed.notify_one();
}

void Monitor::addEventHandler(hsa_amd_system_event_callback_t handler,
                              void *data) {
  std::lock_guard guard(mutex);
  eventHandlers.emplace_back(handler, data);
}

bool Monitor::deliverPageFault(const Failure &failure, unsigned gpu) {
  hsa_amd_event_t event{HSA_AMD_GPU_MEMORY_FAULT_EVENT};
  event.memory_fault = {gpuAgent(gpu), *failure.faultAddress,
                        uint32_t(failure.isReadOnlyFault
                                     ? HSA_AMD_MEMORY_FAULT_READ_ONLY
                                     : HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT)};
  std::unique_lock guard(mutex);
  auto handlers = eventHandlers;
  guard.unlock();
  bool isHandled = false;
  for (auto [handler, data] : handlers)
    isHandled |= handler(&event, data) == HSA_STATUS_SUCCESS;
  return isHandled;
}

/// Gives the host time to print what other waves had sent before the failure.
static void drainHostcalls(const Launch &launch) {
  if (!launch.hostcallBuffer)
    return;
  // A wave may have been stopped between its request and its interrupt.
  if (launch.hasPendingHostcall())
    completeSignal(launch.hostcallDoorbell);
  Clock::time_point deadline = Clock::now() + 500ms;
  do
    std::this_thread::sleep_for(5ms);
  while (launch.hasPendingHostcall() && Clock::now() < deadline);
}

void Monitor::deliver(const Raised &raised) {
  if (raised.launch)
    drainHostcalls(*raised.launch);
  Queue &queue = *raised.queue;
  std::lock_guard guard(queue.callbackMutex);
  // A client that took its queue's reports, and has destroyed it, is past
  // caring.
  if (!queue.isDestroyed || !queue.reports.function)
    report(raised.failure, queue.reports);
  if (queue.isDestroyed)
    return;
  if (raised.failure.faultAddress) {
    if (deliverPageFault(raised.failure, queue.gpu))
      return;
  } else if (queue.callback) {
    return queue.callback(raised.failure.status, &queue.abi.hsa_queue,
                          queue.callbackData);
  }
  // What ROCr does with a failure that no one handles.
  std::abort();
}

void Monitor::updateProgress() {
  std::shared_ptr<const Launch> launch = system.scheduler.oldestLaunch();
  Clock::duration spent = launch ? Clock::now() - launch->startTime : 0s;
  if (spent < 1s)
    return showProgress("");
  showProgress(
      formatv("emulating '{0}': workgroup {1} of {2}, {3} s",
              StringRef(launch->code.kernel->metadata.name).take_front(24),
              std::min<uint64_t>(launch->nextWorkgroup, launch->workgroups),
              launch->workgroups, spent / 1s)
          .str());
}

void Monitor::run() {
  bool isTerminal = isatty(STDERR_FILENO);
  for (;;) {
    std::unique_lock guard(mutex);
    changed.wait_for(guard, 250ms,
                     [&] { return isStopping || !failures.empty(); });
    std::deque<Raised> batch = std::exchange(failures, {});
    if (isStopping && batch.empty())
      return;
    guard.unlock();
    for (const Raised &raised : batch)
      deliver(raised);
    system.scheduler.findForgottenDoorbells();
    if (isTerminal)
      updateProgress();
  }
}

} // namespace hsaco::emulator::hsa
