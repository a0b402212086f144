// HSA signals, laid out as device code expects them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_MEMORY_SIGNALS_H
#define HSACO_LIB_EMULATOR_HSA_MEMORY_SIGNALS_H

#include "Memory/Memory.h"
#include "Threads.h"

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <list>
#include <mutex>

namespace hsaco::emulator::hsa {

/// A signal's handle is the address of its `amd_signal_t`.
inline amd_signal_t &signalOf(hsa_signal_t signal) {
  return *pointerTo<amd_signal_t>(signal.handle);
}
inline int64_t loadSignal(hsa_signal_t signal) {
  return __atomic_load_n(&signalOf(signal).value, __ATOMIC_SEQ_CST);
}
bool satisfies(int64_t value, hsa_signal_condition_t condition,
               int64_t operand);

/// Wakes whoever waits for a change of `signal`.
void notifySignal(hsa_signal_t signal);
/// Subtracts one, as the end of a packet or a copy does.
void completeSignal(hsa_signal_t signal);
/// Serves a wave's interrupt, which carries the low bits of an event id.
void interrupt(uint32_t eventId);

/// Waits until `done()`, which depends on the values of `signals`, or for
/// `timeout` nanoseconds.
void waitForSignals(llvm::ArrayRef<hsa_signal_t> signals, uint64_t timeout,
                    hsa_wait_state_t state, llvm::function_ref<bool()> done);
/// Whether the host has ever waited for `signal`, or given it a handler.
bool hasListener(hsa_signal_t signal);
void markListener(hsa_signal_t signal);
/// Whether a host thread is blocked on `signal`, or has only just woken.
bool isAwaited(hsa_signal_t signal);
/// Also for a signal that something waits for on the host's behalf.
void markAwaited(hsa_signal_t signal);

/// Signals are recycled but never unmapped: a waiter may destroy one while the
/// thread that changed it is still waking others.
class SignalPool {
public:
  explicit SignalPool(Memory &memory);

  /// Without `interrupts`, a kernel that changes the signal wakes no one. The
  /// handle is 0 on failure.
  hsa_signal_t create(int64_t value, bool interrupts);
  hsa_signal_t createDoorbell(amd_queue_t &queue);
  void destroy(hsa_signal_t signal);
  /// Whether this is a live signal, and no doorbell.
  bool isValid(hsa_signal_t signal) const;

private:
  const uint64_t base;
  std::mutex mutex;
  std::atomic<uint32_t> used;
  std::deque<uint32_t> destroyed;
};

/// A thread that runs actions once signals allow it. It starts on first use.
class SignalWatcher {
public:
  explicit SignalWatcher(const char *name) : name(name) {}
  ~SignalWatcher() { stop(); }

  /// Calls `attempt` now, after each change of a signal and from time to time,
  /// until it returns true.
  void add(std::function<bool()> attempt);
  void stop();

private:
  void run();

  const char *name;
  std::mutex mutex;
  std::list<std::function<bool()>> added;
  std::atomic<bool> stopping{false};
  Event work;
  std::thread thread;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_MEMORY_SIGNALS_H
