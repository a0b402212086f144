// Writes packets, and keeps what they refer to until they have finished.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Queue.h"
#include "DeviceState.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

static constexpr hsa_signal_value_t progressStart = int64_t(1) << 62;
static constexpr uint32_t preferredQueueSize = 1024;
static constexpr uint64_t packetBytes = 64;
static constexpr uint64_t kernargRingBytes = 4 * maxKernargBytes;
/// Correct code loads a little past the end of its kernargs.
static constexpr uint64_t kernargPadding = 64;
/// Keeps each launch's arguments in cache lines of their own.
static constexpr uint64_t kernargGranule = 128;

static constexpr uint16_t headerOf(hsa_packet_type_t type,
                                   hsa_fence_scope_t acquire,
                                   hsa_fence_scope_t release) {
  return type << HSA_PACKET_HEADER_TYPE | 1 << HSA_PACKET_HEADER_BARRIER |
         acquire << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
         release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
}

static uint64_t kernargBytes(const Kernel &kernel) {
  return alignTo(kernel.kernargs.size + kernargPadding, kernargGranule);
}

static uint32_t queueSize(const Agent &agent) {
  return std::max(std::min(preferredQueueSize, agent.maxQueueSize),
                  agent.minQueueSize);
}

Queue::Queue(DeviceState &device, SignalRef progress)
    : device(device), hsa(device.agent.hsa), progress(std::move(progress)),
      slots(queueSize(device.agent)), kernels(slots.size()) {}

Expected<std::unique_ptr<Queue>> Queue::create(DeviceState &device,
                                               MarkerPool &pool) {
  Expected<SignalRef> progress = pool.createCounter(device, progressStart);
  if (!progress)
    return progress.takeError();
  std::unique_ptr<Queue> queue(new Queue(device, std::move(*progress)));
  if (Error error = queue->start())
    return error;
  return queue;
}

Error Queue::start() {
  Expected<void *> ring =
      device.agent.allocate(Pool::Kernarg, kernargRingBytes);
  if (!ring)
    return ring.takeError();
  kernargRing = static_cast<char *>(*ring);

  auto onError = [](hsa_status_t status, hsa_queue_t *, void *data) {
    auto &self = *static_cast<Queue *>(data);
    std::string description = self.hsa.describe(status);
    self.device.failKernel(&self, "the device stopped it with " +
                                      StringRef(description).split(':').first);
  };
  if (Error error =
          hsa.check(hsa.hsa_queue_create(device.agent.handle, slots.size(),
                                         HSA_QUEUE_TYPE_MULTI, onError, this,
                                         UINT32_MAX, UINT32_MAX, &queue),
                    "create a queue"))
    return error;
  if (hsa.isEmulator())
    hsa.hsaco_emulator_redirect_reports(
        queue,
        [](const char *report, void *data) {
          auto &self = *static_cast<Queue *>(data);
          self.device.keepReport(self, report);
        },
        this);
  return hsa.check(hsa.hsa_amd_profiling_set_profiler_enabled(queue, 1),
                   "turn on a queue's timestamps");
}

void Queue::inactivate() { hsa.hsa_queue_inactivate(queue); }

Queue::~Queue() {
  if (queue)
    hsa.hsa_queue_destroy(queue);
  auto cancel = [&](const MarkerRef &marker) {
    if (!marker || marker->poll())
      return;
    marker->isCancelled = true;
    hsa.hsa_signal_store_screlease(marker->signal->handle, 0);
    marker->poll();
  };
  for (; retired < submitted; ++retired)
    cancel(slots[retired & (slots.size() - 1)].marker);
  cancel(open);
  // Another thread may be waiting for room.
  hsa.hsa_signal_store_screlease(progress->handle, 0);
  if (kernargRing)
    consumeError(device.agent.free(kernargRing));
}

uint64_t Queue::countFinished() const {
  return progressStart - hsa.hsa_signal_load_scacquire(progress->handle);
}

const Kernel *Queue::runningKernel() const {
  uint64_t finished = countFinished();
  return finished < counted ? kernels[finished & (kernels.size() - 1)].load()
                            : nullptr;
}

std::chrono::duration<double> Queue::timeInKernel() {
  auto now = std::chrono::steady_clock::now();
  std::optional<uint64_t> ordinal = countFinished();
  if (!runningKernel())
    ordinal.reset();
  if (std::exchange(watchedOrdinal, ordinal) != ordinal || !ordinal)
    watchedSince = now;
  return now - watchedSince;
}

uint64_t Queue::unfinishedPackets() {
  for (uint64_t finished = countFinished(); retired < submitted; ++retired) {
    Slot &slot = slots[retired & (slots.size() - 1)];
    if (slot.marker ? !slot.marker->poll() : slot.ordinal >= finished)
      break;
    slot.marker = nullptr;
    slot.awaited.clear();
  }
  return submitted - retired;
}

uint64_t Queue::kernargStart(const Kernel &kernel) const {
  uint64_t start = alignTo(kernargEnd, kernel.kernargs.alignment);
  return start % kernargRingBytes + kernargBytes(kernel) > kernargRingBytes
             ? alignTo(start, kernargRingBytes)
             : start;
}

bool Queue::hasRoom(size_t waits, const Kernel *kernel) {
  uint64_t packets = divideCeil(waits, signalsPerBarrier) + 3;
  auto fits = [&] {
    if (submitted - retired + packets > slots.size())
      return false;
    return !kernel || retired == submitted ||
           kernargStart(*kernel) + kernargBytes(*kernel) -
                   slots[retired & (slots.size() - 1)].kernargPosition <=
               kernargRingBytes;
  };
  if (fits())
    return true;
  unfinishedPackets();
  return fits();
}

std::pair<SignalRef, int64_t> Queue::halfway() const {
  // Waiting for half of what is pending spares a wake-up for each launch.
  for (uint64_t index = retired + (submitted - retired - 1) / 2;; --index) {
    const Slot &slot = slots[index & (slots.size() - 1)];
    if (!slot.marker)
      return {progress, progressStart - slot.ordinal};
    if (slot.marker->signal || index == retired)
      return {slot.marker->signal, 1};
  }
}

void Queue::publish(const void *packet) {
  uint64_t index = hsa.hsa_queue_add_write_index_relaxed(queue, 1);
  // The slot's last packet has finished, but the read index may trail that.
  while (index - hsa.hsa_queue_load_read_index_scacquire(queue) >= queue->size)
    std::this_thread::yield();
  char *slot = static_cast<char *>(queue->base_address) +
               (index & (queue->size - 1)) * packetBytes;
  // The first word makes the packet valid, so it is written last and at once.
  uint32_t first;
  std::memcpy(&first, packet, sizeof(first));
  std::memcpy(slot + sizeof(first),
              static_cast<const char *>(packet) + sizeof(first),
              packetBytes - sizeof(first));
  ++submitted;
  ++device.counters.packets;
  __atomic_store_n(reinterpret_cast<uint32_t *>(slot), first, __ATOMIC_RELEASE);
  hsa.hsa_signal_store_screlease(queue->doorbell_signal, index);
}

/// Makes the next packet one that counts down, and returns its signal.
hsa_signal_t Queue::count(const Kernel *kernel) {
  uint64_t ordinal = counted.load(std::memory_order_relaxed);
  nextSlot().ordinal = ordinal;
  kernels[ordinal & (kernels.size() - 1)].store(kernel,
                                                std::memory_order_release);
  counted.store(ordinal + 1, std::memory_order_release);
  return progress->handle;
}

void Queue::begin(MarkerRef marker) {
  close();
  marker->queue = this;
  open = std::move(marker);
}

void Queue::close() {
  if (!open)
    return;
  hsa_barrier_and_packet_t packet{};
  packet.header = headerOf(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_NONE,
                           HSA_FENCE_SCOPE_SYSTEM);
  packet.completion_signal = open->signal->handle;
  closed = std::exchange(open, nullptr);
  nextSlot().marker = closed;
  nextSlot().kernargPosition = kernargEnd;
  hasDispatchedSinceMarker = false;
  ++device.counters.interrupts;
  publish(&packet);
}

void Queue::waitFor(ArrayRef<SignalRef> signals) {
  while (!signals.empty()) {
    ArrayRef<SignalRef> some = signals.take_front(signalsPerBarrier);
    signals = signals.drop_front(some.size());
    hsa_barrier_and_packet_t packet{};
    packet.header = headerOf(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_NONE,
                             HSA_FENCE_SCOPE_NONE);
    for (auto [signal, field] : zip(some, packet.dep_signal))
      field = signal->handle;
    packet.completion_signal = count(nullptr);
    nextSlot().awaited.assign(some.begin(), some.end());
    nextSlot().kernargPosition = kernargEnd;
    publish(&packet);
  }
}

void Queue::dispatch(
    const Kernel &kernel,
    function_ref<void(char *, hsa_kernel_dispatch_packet_t &)> prepare) {
  uint64_t start = kernargStart(kernel), size = kernargBytes(kernel);
  nextSlot().kernargPosition = start;
  kernargEnd = start + size;
  char *kernargs = kernargRing + start % kernargRingBytes;
  std::memset(kernargs, 0, size);

  // Only the first kernel after a marker can follow a copy or another device.
  // HIP acquires at system scope for every kernel on gfx12.
  bool followsKernel = std::exchange(hasDispatchedSinceMarker, true) &&
                       device.agent.info.target.chip->major < 12;
  hsa_kernel_dispatch_packet_t packet{};
  packet.header =
      headerOf(HSA_PACKET_TYPE_KERNEL_DISPATCH,
               followsKernel ? HSA_FENCE_SCOPE_AGENT : HSA_FENCE_SCOPE_SYSTEM,
               HSA_FENCE_SCOPE_AGENT);
  packet.kernarg_address = kernargs;
  prepare(kernargs, packet);
  packet.completion_signal = count(&kernel);
  publish(&packet);
}
