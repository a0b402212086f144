// The HSA functions on signals.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Every memory order is served as sequentially consistent.

#include "System.h"

using namespace llvm;
using namespace hsaco::emulator::hsa;

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t value,
                                   uint32_t consumerCount,
                                   const hsa_agent_t *consumerList,
                                   uint64_t attributes, hsa_signal_t *signal) {
  HSACO_REQUIRE_SYSTEM();
  if (!signal || (consumerCount && !consumerList))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  ArrayRef consumers(consumerList, consumerCount);
  size_t gpus = count_if(consumers, isGpu), others = consumers.size() - gpus;
  if (gpus > system->gpuCount() || others > 1)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  bool interrupts =
      !(attributes & (HSA_AMD_SIGNAL_AMD_GPU_ONLY | HSA_AMD_SIGNAL_IPC)) &&
      (others || !gpus);
  *signal = system->signals.create(value, interrupts);
  return signal->handle ? HSA_STATUS_SUCCESS
                        : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t consumerCount,
                               const hsa_agent_t *consumers,
                               hsa_signal_t *signal) {
  return hsa_amd_signal_create(value, consumerCount, consumers, 0, signal);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  HSACO_REQUIRE_SYSTEM();
  if (!signal.handle)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!system->signals.isValid(signal))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  system->signals.destroy(signal);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t
hsa_amd_signal_value_pointer(hsa_signal_t signal,
                             volatile hsa_signal_value_t **pointer) {
  HSACO_REQUIRE_SYSTEM();
  if (!system->signals.isValid(signal))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  // Writes through the pointer would wake no one.
  if (!pointer || signalOf(signal).event_mailbox_ptr)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *pointer = &signalOf(signal).value;
  return HSA_STATUS_SUCCESS;
}

static void store(hsa_signal_t handle, int64_t value, bool notify) {
  amd_signal_t &signal = signalOf(handle);
  if (signal.kind == AMD_SIGNAL_KIND_DOORBELL)
    return requireSystem().scheduler.ring(*signal.queue_ptr, value);
  __atomic_store_n(&signal.value, value, __ATOMIC_SEQ_CST);
  if (notify)
    notifySignal(handle);
}

static void announceWait(hsa_signal_t signal, hsa_signal_condition_t condition,
                         int64_t operand) {
  // A wait for any change is that of a hostcall listener, which never ends.
  if (System *system = currentSystem();
      system && system->options.isStrict &&
      condition != HSA_SIGNAL_CONDITION_NE &&
      !satisfies(loadSignal(signal), condition, operand))
    system->shuffler.onHostWait();
}

static int64_t wait(hsa_signal_t signal, hsa_signal_condition_t condition,
                    int64_t operand, uint64_t timeout, hsa_wait_state_t state) {
  int64_t value = 0;
  announceWait(signal, condition, operand);
  waitForSignals(signal, timeout, state, [&] {
    return satisfies(value = loadSignal(signal), condition, operand);
  });
  return value;
}

#define DEFINE_READS(ORDER)                                                    \
  hsa_signal_value_t hsa_signal_load_##ORDER(hsa_signal_t signal) {            \
    return loadSignal(signal);                                                 \
  }                                                                            \
  hsa_signal_value_t hsa_signal_wait_##ORDER(                                  \
      hsa_signal_t signal, hsa_signal_condition_t condition,                   \
      hsa_signal_value_t operand, uint64_t timeout, hsa_wait_state_t state) {  \
    return wait(signal, condition, operand, timeout, state);                   \
  }
DEFINE_READS(relaxed)
DEFINE_READS(acquire)
DEFINE_READS(scacquire)

#define DEFINE_STORE(NAME, NOTIFY)                                             \
  void hsa_signal_##NAME(hsa_signal_t signal, hsa_signal_value_t value) {      \
    store(signal, value, NOTIFY);                                              \
  }
DEFINE_STORE(store_relaxed, true)
DEFINE_STORE(store_release, true)
DEFINE_STORE(store_screlease, true)
DEFINE_STORE(silent_store_relaxed, false)
DEFINE_STORE(silent_store_screlease, false)

#define DEFINE_UPDATE(NAME, BUILTIN)                                           \
  void hsa_signal_##NAME(hsa_signal_t signal, hsa_signal_value_t value) {      \
    BUILTIN(&signalOf(signal).value, value, __ATOMIC_SEQ_CST);                 \
    notifySignal(signal);                                                      \
  }
#define DEFINE_UPDATES(ORDER)                                                  \
  DEFINE_UPDATE(add_##ORDER, __atomic_fetch_add)                               \
  DEFINE_UPDATE(subtract_##ORDER, __atomic_fetch_sub)                          \
  DEFINE_UPDATE(and_##ORDER, __atomic_fetch_and)                               \
  DEFINE_UPDATE(or_##ORDER, __atomic_fetch_or)                                 \
  DEFINE_UPDATE(xor_##ORDER, __atomic_fetch_xor)                               \
  hsa_signal_value_t hsa_signal_exchange_##ORDER(hsa_signal_t signal,          \
                                                 hsa_signal_value_t value) {   \
    value =                                                                    \
        __atomic_exchange_n(&signalOf(signal).value, value, __ATOMIC_SEQ_CST); \
    notifySignal(signal);                                                      \
    return value;                                                              \
  }                                                                            \
  hsa_signal_value_t hsa_signal_cas_##ORDER(hsa_signal_t signal,               \
                                            hsa_signal_value_t expected,       \
                                            hsa_signal_value_t value) {        \
    expected =                                                                 \
        __sync_val_compare_and_swap(&signalOf(signal).value, expected, value); \
    notifySignal(signal);                                                      \
    return expected;                                                           \
  }
HSACO_FOR_EACH_MEMORY_ORDER(DEFINE_UPDATES)

uint32_t hsa_amd_signal_wait_any(uint32_t count, hsa_signal_t *signals,
                                 hsa_signal_condition_t *conditions,
                                 hsa_signal_value_t *operands, uint64_t timeout,
                                 hsa_wait_state_t state,
                                 hsa_signal_value_t *satisfyingValue) {
  uint32_t found = UINT32_MAX;
  waitForSignals(ArrayRef(signals, count), timeout, state, [&] {
    for (uint32_t i = 0; i < count; ++i) {
      int64_t value = loadSignal(signals[i]);
      if (!satisfies(value, conditions[i], operands[i]))
        continue;
      found = i;
      if (satisfyingValue)
        *satisfyingValue = value;
      return true;
    }
    return false;
  });
  return found;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal,
                                          hsa_signal_condition_t condition,
                                          hsa_signal_value_t operand,
                                          hsa_amd_signal_handler handler,
                                          void *data) {
  HSACO_REQUIRE_SYSTEM();
  if (!handler)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!system->signals.isValid(signal) || !signalOf(signal).event_mailbox_ptr)
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  markListener(signal);
  system->handlers.add([=] {
    int64_t value = loadSignal(signal);
    if (!satisfies(value, condition, operand))
      return !system->signals.isValid(signal);
    if (!handler(value, data))
      return true;
    // It stays, and is due again for as long as the condition holds.
    notifySignal(signal);
    return false;
  });
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_async_function(void (*callback)(void *), void *data) {
  HSACO_REQUIRE_SYSTEM();
  if (!callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  system->handlers.add([=] {
    callback(data);
    return true;
  });
  return HSA_STATUS_SUCCESS;
}
