// Provides for a device's kernels, and records their failure.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DeviceState.h"
#include "hsaco/Runtime/Errors.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdio>

using namespace llvm;
using namespace hsaco;

/// HIP's stack is the least. ROCr reserves it for each wave that can be
/// resident, which with the most would take 9.5 GiB on an MI300X.
static constexpr uint64_t leastStackBytes = 1024, mostStackBytes = 16 * 1024;
static constexpr uint64_t stackBudget = uint64_t(2) << 30;
/// ROCr's MAX_WAVE_SCRATCH, which is less than gfx11 and gfx12 can address.
static constexpr uint64_t maxWaveScratchBytes = 8'387'584;

Error DeviceState::provideServices(const Kernel &kernel) {
  std::unique_ptr<HostcallListener> &listener = listeners[kernel.waveSize / 64];
  if (kernel.needsHostcall && !listener) {
    if (!agent.hasHostAtomics)
      return makeError("cannot launch kernel '{0}': it prints, asserts or "
                       "allocates, which needs PCIe atomics, and the link to "
                       "this GPU has none",
                       kernel.name);
    if (Error error =
            HostcallListener::start(*this, kernel.waveSize).moveInto(listener))
      return error;
  }
  if (!heap.state() && kernel.kernargs.findHidden(ArgumentKind::Heap))
    return heap.createState();
  return Error::success();
}

void *DeviceState::hostcallBufferFor(const Kernel &kernel) const {
  const auto &listener = listeners[kernel.waveSize / 64];
  return listener ? listener->address() : nullptr;
}

uint32_t DeviceState::privateBytesFor(const Kernel &kernel,
                                      const LaunchShape &shape) {
  if (!kernel.usesDynamicStack)
    return kernel.scratchBytes;
  uint64_t waves = divideCeil(shape.block[0] * shape.block[1] * shape.block[2],
                              kernel.waveSize);
  for (int64_t blocks : shape.grid)
    waves = std::min<uint64_t>(waves * blocks, std::max(agent.maxWaves, 1u));
  uint64_t stack = options.stackBytes.value_or(
      std::clamp(alignDown(stackBudget / waves / kernel.waveSize, 16),
                 leastStackBytes, mostStackBytes));
  if (!options.stackBytes && stack < mostStackBytes &&
      !std::exchange(hasWarnedOfStack, true))
    std::fprintf(stderr,
                 "warning: kernel '%s' has a stack of unknown depth, and gets "
                 "%u bytes for each work-item of so large a launch; "
                 "HSACO_STACK_BYTES sets the size\n",
                 kernel.name.c_str(), unsigned(stack));
  uint64_t limit = std::min<uint64_t>(
      agent.info.target.chip->maxPrivateBytes(kernel.waveSize),
      maxWaveScratchBytes / kernel.waveSize);
  return std::max<uint64_t>(
      kernel.scratchBytes,
      std::min(kernel.scratchBytes + alignTo(stack, 16), limit));
}

void DeviceState::addQueue(std::unique_ptr<Queue> queue) {
  if (hazards)
    hazards->watch(*queue);
  std::lock_guard guard(failureMutex);
  queues.push_back(std::move(queue));
}

void DeviceState::destroyQueues() {
  // Destroying a queue waits for its callback, which takes the lock.
  std::unique_lock guard(failureMutex);
  std::vector<std::unique_ptr<Queue>> doomed = std::exchange(queues, {});
  reportedQueue = nullptr;
  guard.unlock();
  for (std::unique_ptr<HostcallListener> &listener : listeners)
    if (listener)
      listener->serveReadyPackets();
  doomed.clear();
  for (std::unique_ptr<HostcallListener> &listener : listeners)
    listener.reset();
  heap.clear();
}

void DeviceState::fail(const Twine &message) {
  std::lock_guard guard(failureMutex);
  if (hasFailed.exchange(true))
    return;
  report.clear();
  summary = message.str();
}

void DeviceState::failKernel(const Queue *queue, const Twine &reason) {
  // From here on no wait succeeds, so no module can be unloaded meanwhile.
  std::lock_guard guard(failureMutex);
  if (hasFailed.exchange(true))
    return;
  if (!queue)
    queue = reportedQueue;
  SmallVector<StringRef, 4> names;
  for (const std::unique_ptr<Queue> &each : queues)
    if (const Kernel *kernel = each->runningKernel();
        kernel && (!queue || queue == each.get()))
      names.push_back(kernel->name);
  summary =
      names.empty()
          ? ("the device failed: " + reason).str()
          : ("kernel '" + join(names, "' or '") + "' failed: " + reason).str();
}

void DeviceState::keepReport(const Queue &queue, StringRef text) {
  std::lock_guard guard(failureMutex);
  if (hasFailed)
    return;
  report = text;
  reportedQueue = &queue;
}

bool DeviceState::mayHaveFaulted() {
  std::lock_guard guard(failureMutex);
  return hasFailed || any_of(queues, [](const std::unique_ptr<Queue> &queue) {
           return queue->runningKernel();
         });
}

Error DeviceState::failure() {
  std::lock_guard guard(failureMutex);
  Error error = make_error<DeviceFailure>(summary);
  if (report.empty())
    return error;
  return joinErrors(make_error<DeviceFailure>(report), std::move(error));
}

void DeviceState::forgetFailure() {
  std::lock_guard guard(failureMutex);
  report.clear();
  hasFailed = isStopped = false;
}
