// The scheduler's waits, which never hang on a device that has failed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scheduler.h"
#include "hsaco/Runtime/Errors.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;

/// The emulator enforces the timeout itself, and reports it better.
static constexpr double emulatorGraceSeconds = 2;

void Scheduler::stopFailedDevices() {
  auto mustStop = [](DeviceState &device) {
    return device.hasFailed && !device.isStopped;
  };
  // Cancelling a marker releases what waits for it, so that is stopped first.
  SmallVector<DeviceState *, 2> stopped;
  for (auto failed = find_if(devices, mustStop); failed != devices.end();
       failed = find_if(devices, mustStop)) {
    failed->isStopped = true;
    stopped.push_back(&*failed);
    for (const std::unique_ptr<Queue> &queue : failed->queues)
      queue->inactivate();
    for (DeviceState &other : devices)
      for (const MarkerRef &marker : other.foreignMarkers)
        if (marker->device == &*failed && !marker->poll())
          other.fail(formatv("the device failed: it waits for work of device "
                             "{0}, which has failed",
                             failed->agent.info.index));
  }
  if (stopped.empty())
    return;
  // HSA cannot cancel a copy, so those go on, and count as work until they end.
  for (Copy &copy : copies)
    if (is_contained(stopped, copy.marker->device) && !copy.marker->poll())
      copy.marker->isCancelled = true;
  worker.awaitRunningTask();
  for (DeviceState *device : stopped) {
    device->destroyQueues();
    device->foreignMarkers.clear();
  }
}

Error Scheduler::failureOf(DeviceState &device) {
  bool hasFailed = device.hasFailed;
  stopFailedDevices();
  return hasFailed || device.isStopped ? device.failure() : Error::success();
}

Error Scheduler::checkHealth(DeviceState &device) {
  Lock lock(mutex);
  return failureOf(device);
}

void Scheduler::reset(DeviceState &device) {
  Lock lock(mutex);
  device.fail("the device was reset");
  stopFailedDevices();
  Frontier left;
  addAllWork(left, device);
  drain(lock, std::move(left));
  device.defaultStream.frontier.clear();
  if (device.hazards)
    device.hazards->joinHost(device.clock);
  device.forgetFailure();
}

void Scheduler::enforceTimeouts() {
  for (DeviceState &device : devices) {
    double limit = device.options.timeoutSeconds;
    if (limit <= 0)
      continue;
    for (const std::unique_ptr<Queue> &queue : device.queues)
      if (queue->timeInKernel().count() >
          limit + (hsa.isEmulator() ? emulatorGraceSeconds : 0))
        device.failKernel(
            queue.get(),
            formatv("it did not finish within the timeout of {0} seconds",
                    format("%g", limit)));
  }
}

/// Waits until `signal`, which may be null, is below `limit`.
Error Scheduler::block(Lock &lock, DeviceState &device, SignalRef signal,
                       int64_t limit, bool stopsAtFailure) {
  if (!signal || hsa.hsa_signal_load_scacquire(signal->handle) < limit)
    return Error::success();
  ++device.counters.hostWaits;
  // A failed kernel never signals, so look for failure between short waits.
  uint64_t millisecond = device.agent.ticksPerMillisecond;
  for (uint64_t slice = millisecond / 2 + 1;;
       slice = std::min(2 * slice, 20 * millisecond)) {
    lock.unlock();
    hsa_signal_value_t value =
        hsa.hsa_signal_wait_scacquire(signal->handle, HSA_SIGNAL_CONDITION_LT,
                                      limit, slice, HSA_WAIT_STATE_BLOCKED);
    lock.lock();
    if (value < limit)
      return Error::success();
    enforceTimeouts();
    stopFailedDevices();
    if (stopsAtFailure && device.isStopped)
      return device.failure();
  }
}

Error Scheduler::wait(Lock &lock, DeviceState &device, Frontier frontier) {
  if (Error error = failureOf(device))
    return error;
  Frontier closed;
  for (const MarkerRef &marker : frontier)
    add(closed, marker);
  for (const MarkerRef &marker : closed) {
    bool wasCancelled = marker->isCancelled;
    if (Error error =
            block(lock, device, marker->signal, 1, /*stopsAtFailure=*/true))
      return error;
    marker->poll();
    if (marker->isCancelled && marker->device->hasFailed)
      return marker->device->failure();
    if (marker->isCancelled && !wasCancelled)
      return make_error<DeviceFailure>("the device was reset");
  }
  retireCopies();
  completeFrees(lock, UINT64_MAX);
  return failureOf(device);
}

void Scheduler::drain(Lock &lock, Frontier frontier) {
  while (!frontier.empty()) {
    MarkerRef marker = frontier.pop_back_val();
    cantFail(block(lock, *marker->device, marker->signal, 1,
                   /*stopsAtFailure=*/false));
    marker->poll();
    // A cancelled marker no longer stands for the copies before it.
    if (marker->isCancelled)
      for (const Copy &copy : copies)
        if (copy.marker->isCancelled && !copy.marker->poll())
          add(frontier, copy.marker);
  }
  retireCopies();
}

void Scheduler::drainAll() {
  Lock lock(mutex);
  stopFailedDevices();
  Frontier all;
  for (DeviceState &device : devices)
    addAllWork(all, device);
  drain(lock, std::move(all));
  completeFrees(lock, UINT64_MAX);
}

Error Scheduler::whenIdle(function_ref<Error()> action) {
  Lock lock(mutex);
  for (;;) {
    Frontier all;
    for (DeviceState &device : devices)
      addAllWork(all, device);
    if (all_of(all, [](const MarkerRef &marker) { return marker->poll(); }))
      return action();
    drain(lock, std::move(all));
  }
}

void Scheduler::retireCopies() {
  erase_if(copies, [](const Copy &copy) { return copy.marker->poll(); });
}

Error Scheduler::waitForBuffers(DeviceState &device,
                                function_ref<bool()> isFull) {
  Lock lock(mutex);
  while (isFull()) {
    auto oldest = find_if(copies, [](const Copy &copy) { return copy.buffer; });
    if (oldest == copies.end())
      break;
    if (Error error = wait(lock, device, {oldest->marker}))
      return error;
  }
  return Error::success();
}

void Scheduler::completeFrees(Lock &lock, uint64_t limit) {
  auto isDone = [](const MarkerRef &marker) { return marker->poll(); };
  while (!frees.empty() &&
         (pendingFreeBytes > limit || all_of(frees.front().users, isDone))) {
    PendingFree oldest = std::move(frees.front());
    frees.pop_front();
    pendingFreeBytes -= oldest.size;
    drain(lock, std::move(oldest.users));
    consumeError(memory.finishFree(oldest.address));
  }
}

void Scheduler::completeFrees(uint64_t limit) {
  Lock lock(mutex);
  completeFrees(lock, limit);
}

Expected<bool> Scheduler::finish(DeviceState &device, StreamState &stream,
                                 bool blocks) {
  Lock lock(mutex);
  if (!blocks) {
    Frontier unfinished;
    for (const MarkerRef &marker : stream.frontier)
      add(unfinished, marker);
    if (Error error = failureOf(device))
      return error;
    if (!all_of(unfinished,
                [](const MarkerRef &marker) { return marker->poll(); }))
      return false;
  }
  std::optional<HazardChecker::Clock> clock;
  if (device.hazards)
    clock = stream.clock;
  if (Error error = wait(lock, device, stream.frontier))
    return error;
  if (clock)
    device.hazards->joinHost(*clock);
  return true;
}

Expected<bool> Scheduler::finish(EventState &event, bool blocks) {
  Lock lock(mutex);
  HazardChecker::Clock clock = event.clock;
  if (MarkerRef marker = event.marker) {
    DeviceState &device = *marker->device;
    if (Error error = failureOf(device))
      return error;
    if (!blocks && !marker->poll())
      return false;
    if (Error error = wait(lock, device, {marker}))
      return error;
    if (marker->isCancelled)
      return make_error<DeviceFailure>(
          "the event's work was cancelled when the device was reset");
  }
  if (HazardChecker *hazards = devices.front().hazards)
    hazards->joinHost(clock);
  return true;
}

Error Scheduler::finish(DeviceState &device) {
  Lock lock(mutex);
  std::optional<HazardChecker::Clock> clock;
  if (device.hazards)
    clock = device.checksOnlyExplicitOrder ? device.defaultStream.clock
                                           : device.clock;
  Frontier all;
  for (const MarkerRef &marker : device.defaultStream.frontier)
    add(all, marker);
  addAllWork(all, device);
  if (Error error = wait(lock, device, std::move(all)))
    return error;
  if (clock)
    device.hazards->joinHost(*clock);
  return Error::success();
}
