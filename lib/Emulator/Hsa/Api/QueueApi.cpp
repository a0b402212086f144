// The HSA functions on queues.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "System.h"

using namespace llvm;
using namespace hsaco::emulator::hsa;

static void releaseQueue(System &system, Queue &queue) {
  {
    std::lock_guard guard(queue.callbackMutex);
    queue.isDestroyed = true;
  }
  system.signals.destroy(queue.abi.hsa_queue.doorbell_signal);
  system.memory->release(addressOf(&queue.abi));
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size,
                              hsa_queue_type32_t type, Queue::Callback callback,
                              void *data, uint32_t privateBytes, uint32_t,
                              hsa_queue_t **result) {
  HSACO_REQUIRE_SYSTEM();
  if (!result || !isPowerOf2_32(size) || type > HSA_QUEUE_TYPE_COOPERATIVE)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isAgent(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!isGpu(agent) || (type == HSA_QUEUE_TYPE_COOPERATIVE &&
                        !hasCooperativeQueues(system->chipOf(gpuOf(agent)))))
    return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;
  if (size < minQueueSize)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const hsaco::Chip &chip = system->chipOf(gpuOf(agent));
  if (size > maxQueueSize ||
      (privateBytes != UINT32_MAX &&
       privateBytes > chip.maxPrivateBytes(chip.defaultWaveSize())))
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;

  std::shared_ptr<Queue> queue =
      Queue::create(*system, gpuOf(agent), size, type);
  if (!queue)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  queue->callback = callback;
  queue->callbackData = data;
  if (!system->scheduler.addQueue(queue)) {
    releaseQueue(*system, *queue);
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  *result = &queue->abi.hsa_queue;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t
hsaco::emulator::hsa::withQueue(const hsa_queue_t *handle,
                                function_ref<void(System &, Queue &)> action) {
  HSACO_REQUIRE_SYSTEM();
  if (!handle)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::shared_ptr<Queue> queue = system->scheduler.findQueue(handle);
  if (!queue)
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  action(*system, *queue);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *handle) {
  return withQueue(handle, [](System &system, Queue &queue) {
    system.scheduler.removeQueue(queue);
    releaseQueue(system, queue);
  });
}

hsa_status_t hsa_queue_inactivate(hsa_queue_t *handle) {
  return withQueue(handle, [](System &system, Queue &queue) {
    system.scheduler.inactivate(queue);
  });
}

// Both only say when and where waves run, which changes no result.
hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t *handle,
                                        hsa_amd_queue_priority_t priority) {
  if (unsigned(priority) > HSA_AMD_QUEUE_PRIORITY_HIGH)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return withQueue(handle, [](System &, Queue &) {});
}

hsa_status_t hsa_amd_queue_cu_set_mask(const hsa_queue_t *handle, uint32_t bits,
                                       const uint32_t *mask) {
  if (bits % 32 || (bits && !mask))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return withQueue(handle, [](System &, Queue &) {});
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t *handle,
                                                    int enable) {
  return withQueue(handle, [&](System &, Queue &queue) {
    AMD_HSA_BITS_SET(queue.abi.queue_properties,
                     AMD_QUEUE_PROPERTIES_ENABLE_PROFILING, (enable != 0));
  });
}

hsa_status_t
hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t signal,
                                    hsa_amd_profiling_dispatch_time_t *time) {
  HSACO_REQUIRE_SYSTEM();
  if (!time)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isGpu(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!system->signals.isValid(signal))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  *time = {signalOf(signal).start_ts, signalOf(signal).end_ts};
  return HSA_STATUS_SUCCESS;
}

static amd_queue_t &abiOf(const hsa_queue_t *queue) {
  return *pointerTo<amd_queue_t>(addressOf(queue));
}

#define DEFINE_LOADS(ORDER)                                                    \
  uint64_t hsa_queue_load_read_index_##ORDER(const hsa_queue_t *queue) {       \
    return __atomic_load_n(&abiOf(queue).read_dispatch_id, __ATOMIC_SEQ_CST);  \
  }                                                                            \
  uint64_t hsa_queue_load_write_index_##ORDER(const hsa_queue_t *queue) {      \
    return __atomic_load_n(&abiOf(queue).write_dispatch_id, __ATOMIC_SEQ_CST); \
  }
DEFINE_LOADS(relaxed)
DEFINE_LOADS(acquire)
DEFINE_LOADS(scacquire)

#define DEFINE_STORE(ORDER)                                                    \
  void hsa_queue_store_write_index_##ORDER(const hsa_queue_t *queue,           \
                                           uint64_t value) {                   \
    __atomic_store_n(&abiOf(queue).write_dispatch_id, value,                   \
                     __ATOMIC_SEQ_CST);                                        \
  }
DEFINE_STORE(relaxed)
DEFINE_STORE(release)
DEFINE_STORE(screlease)

#define DEFINE_UPDATES(ORDER)                                                  \
  uint64_t hsa_queue_add_write_index_##ORDER(const hsa_queue_t *queue,         \
                                             uint64_t value) {                 \
    return __atomic_fetch_add(&abiOf(queue).write_dispatch_id, value,          \
                              __ATOMIC_SEQ_CST);                               \
  }                                                                            \
  uint64_t hsa_queue_cas_write_index_##ORDER(                                  \
      const hsa_queue_t *queue, uint64_t expected, uint64_t value) {           \
    return __sync_val_compare_and_swap(&abiOf(queue).write_dispatch_id,        \
                                       expected, value);                       \
  }
HSACO_FOR_EACH_MEMORY_ORDER(DEFINE_UPDATES)
