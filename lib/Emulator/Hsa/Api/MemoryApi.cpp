// The HSA functions on pools, regions, allocations and locks.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/Report.h"
#include "System.h"

using namespace llvm;
using namespace hsaco::emulator::hsa;

namespace {

/// A pool is also a region, with the same handle.
struct Pool {
  hsa_agent_t owner;
  /// Nothing for workgroup memory, which cannot be allocated.
  std::optional<MemoryKind> kind;
  uint32_t flags;
};

} // namespace

constexpr uint32_t fine = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
                   coarse = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
                   kernarg = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
constexpr auto invalidPool = hsa_status_t(HSA_STATUS_ERROR_INVALID_MEMORY_POOL);

/// The CPU's three, and then three for each GPU.
static constexpr auto everyPool = [] {
  std::array<Pool, 3 + 3 * maxGpus> pools = {
      {{cpuAgent, MemoryKind::HostFine, fine},
       {cpuAgent, MemoryKind::HostKernarg, fine | kernarg},
       {cpuAgent, MemoryKind::HostCoarse, coarse}}};
  for (unsigned gpu = 0; gpu < maxGpus; ++gpu) {
    pools[3 * gpu + 3] = Pool{gpuAgent(gpu), MemoryKind::Device, coarse};
    pools[3 * gpu + 4] = Pool{gpuAgent(gpu), MemoryKind::Device, fine};
    pools[3 * gpu + 5] = Pool{gpuAgent(gpu), std::nullopt, 0};
  }
  return pools;
}();

static ArrayRef<Pool> pools() {
  return ArrayRef(everyPool).take_front(3 + 3 * currentSystem()->gpuCount());
}

static const Pool *findPool(uint64_t handle) {
  for (const Pool &pool : pools())
    if (addressOf(&pool) == handle)
      return &pool;
  return nullptr;
}

/// Null for memory that is from no pool.
static const Pool *poolOf(const Allocation &allocation) {
  if (allocation.kind == MemoryKind::Device)
    return &everyPool[3 * allocation.owner + 3 + allocation.isFineGrained];
  for (const Pool &pool : pools())
    if (pool.kind == allocation.kind)
      return &pool;
  return nullptr;
}

static GpuSet gpusAmong(ArrayRef<hsa_agent_t> agents) {
  GpuSet gpus = 0;
  for (hsa_agent_t agent : make_filter_range(agents, isGpu))
    gpus |= onlyGpu(gpuOf(agent));
  return gpus;
}

template <typename Handle>
static hsa_status_t iteratePools(hsa_agent_t agent, bool withHostPools,
                                 hsa_status_t (*callback)(Handle, void *),
                                 void *data) {
  HSACO_REQUIRE_SYSTEM();
  if (!isAgent(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  SmallVector<Handle> handles;
  for (const Pool &pool : pools())
    if (pool.owner.handle == agent.handle)
      handles.push_back({addressOf(&pool)});
  for (const Pool &pool : pools())
    if (withHostPools && isGpu(agent) && !isGpu(pool.owner))
      handles.push_back({addressOf(&pool)});
  return iterate<Handle>(handles, callback, data);
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t, void *),
    void *data) {
  return iteratePools(agent, /*withHostPools=*/false, callback, data);
}

hsa_status_t hsa_agent_iterate_regions(hsa_agent_t agent,
                                       hsa_status_t (*callback)(hsa_region_t,
                                                                void *),
                                       void *data) {
  return iteratePools(agent, /*withHostPools=*/true, callback, data);
}

/// The attributes that pools and regions share have the same numbers.
static hsa_status_t poolInfo(const System &system, const Pool &pool,
                             unsigned attribute, void *value) {
  // Newer than the oldest headers that this builds with.
  enum { Location = 17, RecommendedGranule };
  if (!value)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  uint64_t capacity =
      isGpu(pool.owner) ? system.memory->deviceCapacity() : Memory::capacity();
  switch (attribute) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return answer<hsa_amd_segment_t>(value, pool.kind ? HSA_AMD_SEGMENT_GLOBAL
                                                      : HSA_AMD_SEGMENT_GROUP);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    return answer<uint32_t>(value, pool.flags);
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return answer<size_t>(
        value,
        pool.kind ? capacity : system.chipOf(gpuOf(pool.owner)).maxLdsBytes());
  case HSA_REGION_INFO_ALLOC_MAX_SIZE:
  case HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE:
    return answer<size_t>(value, pool.kind ? capacity : 0);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
    return answer<bool>(value, pool.kind.has_value());
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
  case RecommendedGranule:
    return answer<size_t>(value, pool.kind ? pageSize : 0);
  case HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL:
  case HSA_AMD_REGION_INFO_HOST_ACCESSIBLE:
    return answer<bool>(value, !isGpu(pool.owner));
  case Location:
    return pool.kind ? answer<uint32_t>(value, isGpu(pool.owner))
                     : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t handle,
                                          hsa_amd_memory_pool_info_t attribute,
                                          void *value) {
  HSACO_REQUIRE_SYSTEM();
  const Pool *pool = findPool(handle.handle);
  return pool ? poolInfo(*system, *pool, attribute, value) : invalidPool;
}

hsa_status_t hsa_region_get_info(hsa_region_t handle,
                                 hsa_region_info_t attribute, void *value) {
  HSACO_REQUIRE_SYSTEM();
  const Pool *pool = findPool(handle.handle);
  return pool ? poolInfo(*system, *pool, attribute, value)
              : HSA_STATUS_ERROR_INVALID_REGION;
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(
    hsa_agent_t agent, hsa_amd_memory_pool_t handle,
    hsa_amd_agent_memory_pool_info_t attribute, void *value) {
  HSACO_REQUIRE_SYSTEM();
  const Pool *pool = findPool(handle.handle);
  if (!value)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isAgent(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!pool)
    return invalidPool;
  // As with a PCIe card without a large BAR, the CPU has no way to its memory.
  bool isOwner = pool->owner.handle == agent.handle,
       isLinked = !isOwner && isGpu(agent) && pool->kind;
  switch (unsigned(attribute)) {
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
    if (isOwner)
      return answer<uint32_t>(value,
                              HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
    return answer<uint32_t>(
        value, isLinked ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                        : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS:
    return answer<uint32_t>(value, isLinked);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO: {
    hsa_amd_memory_pool_link_info_t link{};
    link.link_type = HSA_AMD_LINK_INFO_TYPE_PCIE;
    link.atomic_support_32bit = link.atomic_support_64bit = true;
    return isLinked ? answer<decltype(link)>(value, link) : HSA_STATUS_SUCCESS;
  }
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

static hsa_status_t allocate(uint64_t handle, hsa_status_t ifNoPool,
                             size_t size, bool sharedByDefault, void **result) {
  HSACO_REQUIRE_SYSTEM();
  if (size == 0 || !result)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const Pool *pool = findPool(handle);
  if (!pool)
    return ifNoPool;
  if (!pool->kind || size > Memory::capacity())
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  Allocation request{*pool->kind, 0, size};
  request.users = sharedByDefault ? allGpus : 0;
  if (isGpu(pool->owner)) {
    request.owner = gpuOf(pool->owner);
    request.users = onlyGpu(request.owner);
    request.isFineGrained = pool->flags & fine;
  }
  *result = pointerTo(system->memory->allocate(request));
  return *result ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool,
                                          size_t size, uint32_t,
                                          void **result) {
  return allocate(pool.handle, invalidPool, size, /*sharedByDefault=*/false,
                  result);
}

hsa_status_t hsa_memory_allocate(hsa_region_t region, size_t size,
                                 void **result) {
  return allocate(region.handle, HSA_STATUS_ERROR_INVALID_REGION, size,
                  /*sharedByDefault=*/true, result);
}

/// The pool of the allocation that starts at `pointer`, or null.
static const Pool *poolOfStart(const System &system, const void *pointer) {
  std::optional<Allocation> allocation =
      system.memory->allocationAt(addressOf(pointer));
  return allocation && allocation->address == addressOf(pointer)
             ? poolOf(*allocation)
             : nullptr;
}

hsa_status_t hsa_memory_free(void *pointer) {
  HSACO_REQUIRE_SYSTEM();
  if (pointer && !poolOfStart(*system, pointer))
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  system->memory->release(addressOf(pointer));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *pointer) {
  return hsa_memory_free(pointer);
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count,
                                         const hsa_agent_t *list,
                                         const uint32_t *flags,
                                         const void *pointer) {
  HSACO_REQUIRE_SYSTEM();
  if (count == 0 || !list || flags || !pointer)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  ArrayRef agents(list, count);
  const Pool *pool = poolOfStart(*system, pointer);
  if (!pool)
    return HSA_STATUS_ERROR;
  if (!all_of(agents, isAgent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (isGpu(pool->owner) && !all_of(agents, isGpu))
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  system->memory->allowAccess(addressOf(pointer), gpusAmong(agents));
  return HSA_STATUS_SUCCESS;
}

// These two are only hints, and ROCr ignores them: the GPU gains no access.
hsa_status_t hsa_memory_register(void *pointer, size_t size) {
  HSACO_REQUIRE_SYSTEM();
  return pointer && size == 0 ? HSA_STATUS_ERROR_INVALID_ARGUMENT
                              : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_deregister(void *, size_t) {
  HSACO_REQUIRE_SYSTEM();
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t lock(void *host, size_t size, hsa_agent_t *list, int count,
                         bool isFineGrained, void **result) {
  HSACO_REQUIRE_SYSTEM();
  if (size == 0 || !host || !result || count < 0 || !list != !count)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  ArrayRef agents(list, count);
  if (!all_of(agents, isAgent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!agents.empty() && none_of(agents, isGpu))
    return answer<void *>(result, host);
  *result = nullptr;
  if (system->memory->isReserved(addressOf(host))) {
    std::optional<Allocation> allocation =
        system->memory->allocationAt(addressOf(host));
    if (!allocation || !allocation->hasHostAddress())
      return HSA_STATUS_ERROR;
  }
  // Without SVM the driver pins memory as writable.
  if (system->options.isStrict && Memory::isReadOnly(host, size))
    return HSA_STATUS_ERROR;
  *result = pointerTo(system->memory->lock(
      host, size, agents.empty() ? allGpus : gpusAmong(agents), isFineGrained));
  return *result ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR;
}

hsa_status_t hsa_amd_memory_lock(void *host, size_t size, hsa_agent_t *agents,
                                 int count, void **result) {
  return lock(host, size, agents, count, /*isFineGrained=*/false, result);
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *host, size_t size,
                                         hsa_agent_t *agents, int count,
                                         hsa_amd_memory_pool_t handle,
                                         uint32_t flags, void **result) {
  HSACO_REQUIRE_SYSTEM();
  const Pool *pool = findPool(handle.handle);
  if (!pool || isGpu(pool->owner))
    return invalidPool;
  return flags ? HSA_STATUS_ERROR_INVALID_ARGUMENT
               : lock(host, size, agents, count, pool->flags & fine, result);
}

hsa_status_t hsa_amd_memory_unlock(void *host) {
  HSACO_REQUIRE_SYSTEM();
  if (system->options.isStrict && system->memory->hasUnequalLock(host))
    return report(
        {HSA_STATUS_ERROR,
         "cannot unlock host memory that has locks of different sizes at one "
         "address: without SVM, the driver keeps them all pinned"});
  // Like ROCr, this succeeds for memory that is not locked.
  system->memory->unlock(host);
  return HSA_STATUS_SUCCESS;
}

static std::optional<Allocation> findByEitherAddress(const Memory &memory,
                                                     const void *pointer) {
  std::optional<Allocation> allocation =
      memory.allocationAt(addressOf(pointer));
  return allocation ? allocation : memory.lockAt(addressOf(pointer));
}

hsa_status_t hsa_amd_pointer_info(const void *pointer,
                                  hsa_amd_pointer_info_t *result,
                                  void *(*allocator)(size_t),
                                  uint32_t *agentCount, hsa_agent_t **agents) {
  HSACO_REQUIRE_SYSTEM();
  if (!pointer || !result || result->size == 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  hsa_amd_pointer_info_t info{};
  info.size = std::min<uint32_t>(result->size, sizeof(info));
  SmallVector<hsa_agent_t, 2> users;
  if (std::optional<Allocation> allocation =
          findByEitherAddress(*system->memory, pointer)) {
    bool isLocked = allocation->kind == MemoryKind::Locked,
         onHost = isLocked || allocation->hasHostAddress();
    const Pool *pool = poolOf(*allocation);
    info.type =
        isLocked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
    info.agentBaseAddress = pointerTo(allocation->address);
    info.hostBaseAddress = onHost ? allocation->bytes : nullptr;
    info.sizeInBytes = allocation->size;
    info.userData = allocation->userData;
    info.agentOwner = onHost ? cpuAgent : gpuAgent(allocation->owner);
    info.global_flags =
        pool ? pool->flags
        : allocation->hasHostAddress() || allocation->isFineGrained ? fine
                                                                    : coarse;
    for (unsigned gpu = 0; gpu < system->gpuCount(); ++gpu)
      if (allocation->allows(gpu))
        users.push_back(gpuAgent(gpu));
  }
  std::memcpy(result, &info, info.size);
  if (!allocator || !agentCount || !agents)
    return HSA_STATUS_SUCCESS;
  *agentCount = users.size();
  *agents = static_cast<hsa_agent_t *>(allocator(users.size_in_bytes()));
  if (!*agents && !users.empty())
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  copy(users, *agents);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info_set_userdata(const void *pointer,
                                               void *data) {
  HSACO_REQUIRE_SYSTEM();
  std::optional<Allocation> allocation =
      findByEitherAddress(*system->memory, pointer);
  if (!allocation)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  system->memory->setUserData(allocation->address, data);
  return HSA_STATUS_SUCCESS;
}
