// HSA signals, laid out as device code expects them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Signals.h"

#include <cstring>

using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {

constexpr uint32_t maxSignals = 1 << 20;
/// Older device libs send only eight bits of an event id, so signals that agree
/// in those share an event.
constexpr uint32_t eventCount = 256;
/// A stale handle stays recognisable until this many more are destroyed.
constexpr size_t quarantineLength = 1024;

static Event events[eventCount];
static Event anySignal;

static Event &eventOf(hsa_signal_t signal) {
  return events[signal.handle / sizeof(amd_signal_t) % eventCount];
}

bool satisfies(int64_t value, hsa_signal_condition_t condition,
               int64_t operand) {
  switch (condition) {
  case HSA_SIGNAL_CONDITION_EQ:
    return value == operand;
  case HSA_SIGNAL_CONDITION_NE:
    return value != operand;
  case HSA_SIGNAL_CONDITION_LT:
    return value < operand;
  case HSA_SIGNAL_CONDITION_GTE:
    return value >= operand;
  }
  // ROCr's wait also returns at once for an unknown condition.
  return true;
}

void notifySignal(hsa_signal_t signal) {
  eventOf(signal).notify();
  anySignal.notify();
}

void completeSignal(hsa_signal_t signal) {
  __atomic_fetch_sub(&signalOf(signal).value, 1, __ATOMIC_SEQ_CST);
  notifySignal(signal);
}

void interrupt(uint32_t eventId) {
  events[eventId % eventCount].notify();
  anySignal.notify();
}

bool hasListener(hsa_signal_t signal) {
  return __atomic_load_n(&signalOf(signal).reserved1, __ATOMIC_RELAXED);
}

void markListener(hsa_signal_t signal) {
  if (!hasListener(signal))
    __atomic_store_n(&signalOf(signal).reserved1, 1, __ATOMIC_RELAXED);
}

constexpr std::chrono::nanoseconds longestBlock = 200ms;

/// Milliseconds, which wrap around.
static uint32_t coarseTime() { return Clock::now().time_since_epoch() / 1ms; }

void markAwaited(hsa_signal_t signal) {
  __atomic_store_n(&signalOf(signal).reserved3[0], coarseTime(),
                   __ATOMIC_RELAXED);
}

bool isAwaited(hsa_signal_t signal) {
  uint32_t marked =
      __atomic_load_n(&signalOf(signal).reserved3[0], __ATOMIC_RELAXED);
  return marked && coarseTime() - marked < 2 * longestBlock / 1ms;
}

void waitForSignals(llvm::ArrayRef<hsa_signal_t> signals, uint64_t timeout,
                    hsa_wait_state_t state, llvm::function_ref<bool()> done) {
  // ROCr polls in these cases, and so sees changes that raise no interrupt.
  bool polls = state == HSA_WAIT_STATE_ACTIVE;
  for (hsa_signal_t signal : signals) {
    markListener(signal);
    polls |= !signalOf(signal).event_mailbox_ptr;
  }
  if (done() || timeout == 0)
    return;
  Clock::time_point start = Clock::now();
  if (spinBriefly(done))
    return;
  Event &event = signals.size() == 1 ? eventOf(signals[0]) : anySignal;
  std::chrono::nanoseconds longestSleep = polls ? 1ms : longestBlock;
  for (;;) {
    uint32_t seen = event.current();
    uint64_t spent = (Clock::now() - start) / 1ns;
    if (done() || spent >= timeout)
      return;
    llvm::for_each(signals, markAwaited);
    event.wait(seen, std::chrono::nanoseconds(std::min<uint64_t>(
                         timeout - spent, longestSleep.count())));
  }
}

// The first slots hold the mailboxes, which also keeps event ids from being 0.
SignalPool::SignalPool(Memory &memory)
    : base(memory.allocate(MemoryKind::Internal,
                           maxSignals * sizeof(amd_signal_t))),
      used(eventCount) {}

hsa_signal_t SignalPool::create(int64_t value, bool interrupts) {
  std::lock_guard guard(mutex);
  uint32_t index = 0;
  if (destroyed.size() > (used == maxSignals ? 0 : quarantineLength)) {
    index = destroyed.front();
    destroyed.pop_front();
  } else if (base && used < maxSignals) {
    index = used++;
  } else {
    return {0};
  }
  hsa_signal_t handle{base + index * sizeof(amd_signal_t)};
  amd_signal_t &signal = signalOf(handle);
  std::memset(&signal, 0, sizeof(signal));
  signal.kind = AMD_SIGNAL_KIND_USER;
  signal.value = value;
  if (interrupts) {
    signal.event_mailbox_ptr = base + index % eventCount * sizeof(uint64_t);
    signal.event_id = index;
  }
  return handle;
}

hsa_signal_t SignalPool::createDoorbell(amd_queue_t &queue) {
  hsa_signal_t handle = create(0, /*interrupts=*/false);
  if (handle.handle) {
    signalOf(handle).kind = AMD_SIGNAL_KIND_DOORBELL;
    signalOf(handle).queue_ptr = &queue;
  }
  return handle;
}

void SignalPool::destroy(hsa_signal_t signal) {
  std::lock_guard guard(mutex);
  __atomic_store_n(&signalOf(signal).kind, AMD_SIGNAL_KIND_INVALID,
                   __ATOMIC_SEQ_CST);
  destroyed.push_back((signal.handle - base) / sizeof(amd_signal_t));
  anySignal.notify();
}

bool SignalPool::isValid(hsa_signal_t signal) const {
  uint64_t offset = signal.handle - base, index = offset / sizeof(amd_signal_t);
  return offset % sizeof(amd_signal_t) == 0 && index >= eventCount &&
         index < used &&
         __atomic_load_n(&signalOf(signal).kind, __ATOMIC_SEQ_CST) ==
             AMD_SIGNAL_KIND_USER;
}

void SignalWatcher::add(std::function<bool()> attempt) {
  std::lock_guard guard(mutex);
  if (stopping)
    return;
  added.push_back(std::move(attempt));
  if (!thread.joinable())
    thread = startThread(name, [this] { run(); });
  work.notify();
  anySignal.notify();
}

void SignalWatcher::stop() {
  {
    std::lock_guard guard(mutex);
    stopping = true;
  }
  work.notify();
  anySignal.notify();
  if (thread.joinable())
    thread.join();
}

void SignalWatcher::run() {
  // Hardware polls, and so sees writes that raise no interrupt.
  constexpr std::chrono::nanoseconds pollInterval = 10ms;
  std::list<std::function<bool()>> waiting;
  for (;;) {
    uint32_t seenWork = work.current(), seenSignals = anySignal.current();
    if (stopping)
      return;
    {
      std::lock_guard guard(mutex);
      waiting.splice(waiting.end(), added);
    }
    for (auto attempt = waiting.begin(); attempt != waiting.end();)
      attempt = (*attempt)() ? waiting.erase(attempt) : std::next(attempt);
    if (waiting.empty())
      work.wait(seenWork);
    else
      anySignal.wait(seenSignals, pollInterval);
  }
}

} // namespace hsaco::emulator::hsa
