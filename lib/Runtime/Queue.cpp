// Writes dispatch packets, and waits without ever hanging on a dead queue.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Queue.h"
#include "Kernargs.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"

#include <chrono>
#include <cstring>

using namespace llvm;
using namespace hsaco;

static constexpr hsa_signal_value_t completionStart = int64_t(1) << 62;
static constexpr uint32_t preferredQueueSize = 1024;
static constexpr uint64_t kernargRingBytes = 4 * maxKernargBytes;
/// Correct code loads a little past the end of its kernargs.
static constexpr uint64_t kernargPadding = 64;
/// Keeps each launch's arguments in cache lines of their own.
static constexpr uint64_t kernargGranule = 128;
/// An HSA library that enforces the timeout itself reports it better.
static constexpr double timeoutGraceSeconds = 2;

Error Queue::open() {
  const HsaLibrary &hsa = agent.hsa;
  auto onError = [](hsa_status_t status, hsa_queue_t *, void *data) {
    auto &self = *static_cast<Queue *>(data);
    std::string description = self.agent.hsa.describe(status);
    self.fail("the device stopped it with " +
              StringRef(description).split(':').first);
  };
  // Page faults bypass the queue's callback, and ROCr aborts unless a handler
  // takes them.
  auto onSystemEvent = [](const hsa_amd_event_t *event, void *data) {
    auto &self = *static_cast<Queue *>(data);
    if (event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT)
      self.fail(formatv("memory fault in the page at {0:x}",
                        event->memory_fault.virtual_address));
    else
      self.fail("the GPU reported a hardware error");
    return HSA_STATUS_SUCCESS;
  };

  uint32_t size = std::max(std::min(preferredQueueSize, agent.maxQueueSize),
                           agent.minQueueSize);
  slots = std::vector<Slot>(size);
  Expected<void *> ring = agent.allocate(Pool::Kernarg, kernargRingBytes);
  if (!ring)
    return ring.takeError();
  kernargRing = static_cast<char *>(*ring);
  if (Error error = hsa.check(
          hsa.hsa_signal_create(completionStart, 0, nullptr, &completion),
          "create a signal"))
    return error;
  if (Error error = hsa.check(
          hsa.hsa_queue_create(agent.handle, size, HSA_QUEUE_TYPE_MULTI,
                               onError, this, UINT32_MAX, UINT32_MAX, &queue),
          "create a queue"))
    return error;
  // Old ROCr takes one handler only. If another client has it, faults go there.
  hsa.hsa_amd_register_system_event_handler(onSystemEvent, this);
  return Error::success();
}

uint64_t Queue::finishedCount() const {
  return completionStart - agent.hsa.hsa_signal_load_scacquire(completion);
}

const Kernel *Queue::runningKernel() const {
  uint64_t finished = finishedCount();
  return finished < launched ? slots[finished % slots.size()].kernel.load()
                             : nullptr;
}

unsigned Queue::runningWaveSize() const {
  const Kernel *kernel = runningKernel();
  return kernel ? kernel->waveSize : 64;
}

void Queue::fail(const Twine &reason) {
  // While this lock is held no wait succeeds, so no module can be unloaded.
  std::lock_guard guard(failureMutex);
  if (!failure.empty())
    return;
  const Kernel *kernel = runningKernel();
  failure = kernel ? ("kernel '" + kernel->name + "' failed: " + reason).str()
                   : ("the device failed: " + reason).str();
}

Error Queue::checkHealth() {
  {
    std::lock_guard guard(failureMutex);
    if (failure.empty())
      return Error::success();
  }
  // What other waves had sent is printed before anyone learns of the failure.
  if (HostcallListener *started = listener)
    started->serveReadyPackets();
  return makeError("{0}", failure);
}

Error Queue::wait(uint64_t count) {
  using Clock = std::chrono::steady_clock;
  // A failed kernel never signals, so look for failure between short waits.
  uint64_t sliceTicks = 20 * agent.ticksPerMillisecond;
  uint64_t finished = finishedCount();
  Clock::time_point lastProgress = Clock::now();
  while (finished < count) {
    if (Error error = checkHealth())
      return error;
    agent.hsa.hsa_signal_wait_scacquire(completion, HSA_SIGNAL_CONDITION_LT,
                                        completionStart - count + 1, sliceTicks,
                                        HSA_WAIT_STATE_BLOCKED);
    uint64_t before = std::exchange(finished, finishedCount());
    if (finished != before)
      lastProgress = Clock::now();
    std::chrono::duration<double> stalled = Clock::now() - lastProgress;
    if (timeoutSeconds > 0 &&
        stalled.count() > timeoutSeconds + timeoutGraceSeconds)
      fail(formatv("it did not finish within the timeout of {0} seconds",
                   format("%g", timeoutSeconds)));
  }
  return checkHealth();
}

void Queue::stopListener() {
  if (HostcallListener *started = listener)
    started->stop();
}

Error Queue::provideServices(const Kernel &kernel) {
  if (kernel.needsHostcall && !listener) {
    auto started = HostcallListener::start(agent, *this);
    if (!started)
      return started.takeError();
    listener = started->release();
  }
  if (heap || !kernel.kernargs.findHidden(ArgumentKind::Heap))
    return Error::success();
  // The state of ockl's allocator, which starts as zeros.
  constexpr uint64_t heapBytes = 128 * 1024;
  Expected<void *> state = agent.allocate(Pool::Device, heapBytes);
  if (!state)
    return state.takeError();
  if (Error error = agent.hsa.check(
          agent.hsa.hsa_amd_memory_fill(*state, 0, heapBytes / 4),
          "clear the device heap"))
    return error;
  heap = *state;
  return Error::success();
}

/// Waits for room in both rings, and returns the zeroed kernarg segment.
Expected<char *> Queue::reserveSlot(const Kernel &kernel) {
  uint64_t size =
      alignTo(kernel.kernargs.size + kernargPadding, kernargGranule);
  uint64_t start = alignTo(kernargEnd, kernel.kernargs.alignment);
  if (start % kernargRingBytes + size > kernargRingBytes)
    start = alignTo(start, kernargRingBytes);

  auto hasRoom = [&](uint64_t finished) {
    return finished == launched ||
           (launched - finished < slots.size() &&
            start + size - slots[finished % slots.size()].kernargPosition <=
                kernargRingBytes);
  };
  // Waiting for half of what is pending spares a wake-up for each launch.
  for (uint64_t finished; !hasRoom(finished = finishedCount());)
    if (Error error = wait(finished + divideCeil(launched - finished, 2)))
      return error;

  Slot &slot = slots[launched % slots.size()];
  slot.kernel = &kernel;
  slot.kernargPosition = start;
  kernargEnd = start + size;
  return static_cast<char *>(
      std::memset(kernargRing + start % kernargRingBytes, 0, size));
}

void Queue::publish(const hsa_kernel_dispatch_packet_t &packet) {
  const HsaLibrary &hsa = agent.hsa;
  uint64_t index = hsa.hsa_queue_add_write_index_relaxed(queue, 1);
  // The slot's last packet has finished, but the read index may trail that.
  while (index - hsa.hsa_queue_load_read_index_scacquire(queue) >= queue->size)
    std::this_thread::yield();
  char *slot = static_cast<char *>(queue->base_address) +
               index % queue->size * sizeof(packet);
  // The first word makes the packet valid, so it is written last and at once.
  uint32_t first = packet.header | uint32_t(packet.setup) << 16;
  std::memcpy(slot + sizeof(first),
              reinterpret_cast<const char *>(&packet) + sizeof(first),
              sizeof(packet) - sizeof(first));
  ++launched;
  __atomic_store_n(reinterpret_cast<uint32_t *>(slot), first, __ATOMIC_RELEASE);
  hsa.hsa_signal_store_screlease(queue->doorbell_signal, index);
}

Error Queue::launch(const LoadedKernel &loaded, const LaunchShape &shape,
                    const LaunchArguments &arguments) {
  const Kernel &kernel = *loaded.kernel;
  const Chip &chip = *agent.info.target.chip;
  if (Error error = checkLaunch(kernel, chip, shape, arguments))
    return error;
  std::lock_guard guard(launchMutex);
  if (Error error = checkHealth())
    return error;
  if (Error error = provideServices(kernel))
    return error;
  Expected<char *> kernargs = reserveSlot(kernel);
  if (!kernargs)
    return kernargs.takeError();
  packKernargs(
      *kernargs, kernel, shape, arguments,
      {memory, queue, listener ? listener.load()->address() : nullptr, heap});

  hsa_kernel_dispatch_packet_t packet{};
  packet.header =
      HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
      1 << HSA_PACKET_HEADER_BARRIER |
      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
  packet.setup = shape.dimensionCount();
  packet.workgroup_size_x = shape.block[0];
  packet.workgroup_size_y = shape.block[1];
  packet.workgroup_size_z = shape.block[2];
  packet.grid_size_x = shape.grid[0] * shape.block[0];
  packet.grid_size_y = shape.grid[1] * shape.block[1];
  packet.grid_size_z = shape.grid[2] * shape.block[2];
  uint64_t stack = kernel.usesDynamicStack ? alignTo(stackBytes, 16) : 0;
  packet.private_segment_size = std::min<uint64_t>(
      kernel.scratchBytes + stack, chip.maxPrivateBytes(kernel.waveSize));
  packet.group_segment_size = totalLdsBytes(kernel, shape, arguments);
  packet.kernel_object = loaded.descriptor;
  packet.kernarg_address = *kernargs;
  packet.completion_signal = completion;
  publish(packet);
  return Error::success();
}
