// A stand-in for ROCr on various machines, built on the emulator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Each macro that is defined makes it differ in one way, or report a call.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EMULATOR(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

hsa_status_t hsa_init(void) {
#ifdef NO_DRIVER
  return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
#else
  return EMULATOR(hsa_init)();
#endif
}

#ifdef TOO_OLD
hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *),
                                void *data) {
  return HSA_STATUS_SUCCESS;
}
#endif

#ifdef UNKNOWN_CHIP
hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute,
                                  void *value) {
  hsa_status_t status = EMULATOR(hsa_isa_get_info_alt)(isa, attribute, value);
  if (attribute == HSA_ISA_INFO_NAME)
    strcpy(value, "amdgcn-amd-amdhsa--gfx1999");
  return status;
}
#endif

#ifdef NO_ATOMICS
hsa_status_t hsa_amd_agent_memory_pool_get_info(
    hsa_agent_t agent, hsa_amd_memory_pool_t pool,
    hsa_amd_agent_memory_pool_info_t attribute, void *value) {
  hsa_status_t status = EMULATOR(hsa_amd_agent_memory_pool_get_info)(
      agent, pool, attribute, value);
  hsa_amd_memory_pool_link_info_t *link = value;
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO)
    link->atomic_support_32bit = link->atomic_support_64bit = false;
  return status;
}
#endif

#ifdef LARGE_GPU
// An MI300X's 304 compute units. Prints the private memory of each dispatch.
hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute,
                                void *value) {
  hsa_status_t status = EMULATOR(hsa_agent_get_info)(agent, attribute, value);
  if ((int)attribute == HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT)
    *(uint32_t *)value = 304;
  return status;
}

static const hsa_queue_t *lastQueue;
uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *queue,
                                           uint64_t count) {
  return EMULATOR(hsa_queue_add_write_index_relaxed)(lastQueue = queue, count);
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  if (lastQueue && signal.handle == lastQueue->doorbell_signal.handle) {
    hsa_kernel_dispatch_packet_t *packet = lastQueue->base_address;
    packet += value % lastQueue->size;
    if ((packet->header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH)
      printf("private bytes: %u\n", packet->private_segment_size);
  }
  EMULATOR(hsa_signal_store_screlease)(signal, value);
}
#endif

#ifdef FAR_CPU
// Lists a second CPU first. Its pools are far from the GPU, and unusable.
static const uint64_t far = 1ull << 63;

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *),
                                void *data) {
  visit((hsa_agent_t){far}, data);
  return EMULATOR(hsa_iterate_agents)(visit, data);
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute,
                                void *value) {
  if (agent.handle != far)
    return EMULATOR(hsa_agent_get_info)(agent, attribute, value);
  *(hsa_device_type_t *)value = HSA_DEVICE_TYPE_CPU;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *),
    void *data) {
  if (agent.handle != far)
    return EMULATOR(hsa_amd_agent_iterate_memory_pools)(agent, visit, data);
  visit((hsa_amd_memory_pool_t){far |
                                HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED},
        data);
  return visit(
      (hsa_amd_memory_pool_t){far |
                              HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT},
      data);
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
                                          hsa_amd_memory_pool_info_t attribute,
                                          void *value) {
  if (pool.handle < far)
    return EMULATOR(hsa_amd_memory_pool_get_info)(pool, attribute, value);
  if (attribute == HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED)
    *(bool *)value = true;
  else
    *(uint32_t *)value = attribute == HSA_AMD_MEMORY_POOL_INFO_SEGMENT
                             ? HSA_AMD_SEGMENT_GLOBAL
                             : pool.handle - far;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(
    hsa_agent_t agent, hsa_amd_memory_pool_t pool,
    hsa_amd_agent_memory_pool_info_t attribute, void *value) {
  if (pool.handle < far)
    return EMULATOR(hsa_amd_agent_memory_pool_get_info)(agent, pool, attribute,
                                                        value);
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO)
    ((hsa_amd_memory_pool_link_info_t *)value)->numa_distance = 50;
  else
    *(uint32_t *)value = 1;
  return HSA_STATUS_SUCCESS;
}
#endif

#ifdef SHOW_STOP
hsa_status_t hsa_queue_inactivate(hsa_queue_t *queue) {
  fputs("the queue is inactivated\n", stderr);
  return EMULATOR(hsa_queue_inactivate)(queue);
}
#endif
