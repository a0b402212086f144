// Finds the GPUs of an HSA library and their memory pools.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Agent.h"
#include "hsaco/Target/Error.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

/// The callback of HSA's iterating functions that fills a vector.
template <typename Item>
static hsa_status_t append(Item item, void *items) {
  static_cast<std::vector<Item> *>(items)->push_back(item);
  return HSA_STATUS_SUCCESS;
}

/// Zero if the library does not know the attribute.
template <typename Value>
static Value query(const HsaLibrary &hsa, hsa_agent_t agent, int attribute) {
  Value value{};
  hsa.hsa_agent_get_info(agent, hsa_agent_info_t(attribute), &value);
  return value;
}

static std::string nameOf(const HsaLibrary &hsa, hsa_agent_t agent) {
  using Name = std::array<char, 65>;
  Name name = query<Name>(hsa, agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  return (name[0] ? name : query<Name>(hsa, agent, HSA_AGENT_INFO_NAME)).data();
}

static Expected<TargetId> targetOf(const HsaLibrary &hsa, hsa_agent_t agent) {
  // The exact ISA comes before any generic one.
  std::vector<hsa_isa_t> isas;
  hsa.hsa_agent_iterate_isas(agent, append<hsa_isa_t>, &isas);
  if (isas.empty())
    return makeError("it has no instruction set");
  uint32_t length = 0;
  hsa.hsa_isa_get_info_alt(isas[0], HSA_ISA_INFO_NAME_LENGTH, &length);
  std::vector<char> name(length + 1);
  hsa.hsa_isa_get_info_alt(isas[0], HSA_ISA_INFO_NAME, name.data());
  return TargetId::parse(name.data());
}

/// The first pool of `owners` that allows allocation and has the flag `wanted`.
/// One that has other flags too is the second choice.
static std::optional<hsa_amd_memory_pool_t>
findPool(const HsaLibrary &hsa, ArrayRef<hsa_agent_t> owners, uint32_t wanted) {
  std::vector<hsa_amd_memory_pool_t> pools;
  for (hsa_agent_t owner : owners)
    hsa.hsa_amd_agent_iterate_memory_pools(owner, append<hsa_amd_memory_pool_t>,
                                           &pools);
  std::optional<hsa_amd_memory_pool_t> found;
  for (hsa_amd_memory_pool_t pool : pools) {
    hsa_amd_segment_t segment = HSA_AMD_SEGMENT_GROUP;
    hsa.hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT,
                                     &segment);
    if (segment != HSA_AMD_SEGMENT_GLOBAL)
      continue;
    bool allowsAllocation = false;
    uint32_t flags = 0;
    hsa.hsa_amd_memory_pool_get_info(
        pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED,
        &allowsAllocation);
    hsa.hsa_amd_memory_pool_get_info(
        pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    if (allowsAllocation && flags == wanted)
      return pool;
    if (allowsAllocation && (flags & wanted) && !found)
      found = pool;
  }
  return found;
}

static Expected<Agent> describeGpu(const HsaLibrary &hsa, hsa_agent_t gpu,
                                   ArrayRef<hsa_agent_t> cpus) {
  Expected<TargetId> target = targetOf(hsa, gpu);
  if (!target)
    return target.takeError();
  auto device =
      findPool(hsa, gpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
  auto shared =
      findPool(hsa, cpus, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
  auto kernarg =
      findPool(hsa, cpus, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
  if (!shared || !kernarg)
    return makeError("there is no system memory pool for it");

  uint64_t ticksPerSecond = 0;
  hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &ticksPerSecond);
  auto count = [&](int attribute) {
    return query<uint32_t>(hsa, gpu, attribute);
  };
  return Agent{hsa,
               {*target, nameOf(hsa, gpu), hsa.path, /*isEmulator=*/false},
               gpu,
               query<hsa_profile_t>(hsa, gpu, HSA_AGENT_INFO_PROFILE),
               // An APU may have no memory of its own.
               {device.value_or(*shared), *shared, *kernarg},
               count(HSA_AGENT_INFO_QUEUE_MIN_SIZE),
               count(HSA_AGENT_INFO_QUEUE_MAX_SIZE),
               count(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT) *
                   count(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU),
               std::max<uint64_t>(ticksPerSecond / 1000, 1)};
}

Expected<std::vector<Agent>> Agent::findAll(const HsaLibrary &hsa) {
  std::vector<hsa_agent_t> all, cpus, gpus;
  if (Error error = hsa.check(hsa.hsa_iterate_agents(append<hsa_agent_t>, &all),
                              "list the HSA agents"))
    return error;
  for (hsa_agent_t agent : all) {
    auto type = query<hsa_device_type_t>(hsa, agent, HSA_AGENT_INFO_DEVICE);
    if (type == HSA_DEVICE_TYPE_CPU)
      cpus.push_back(agent);
    else if (type == HSA_DEVICE_TYPE_GPU)
      gpus.push_back(agent);
  }

  std::vector<Agent> agents;
  std::string refusal;
  for (hsa_agent_t gpu : gpus) {
    Expected<Agent> agent = describeGpu(hsa, gpu, cpus);
    if (agent)
      agents.push_back(std::move(*agent));
    else
      refusal = formatv(" that can be used ({0}: {1})", nameOf(hsa, gpu),
                        toString(agent.takeError()));
  }
  if (agents.empty())
    return makeError("{0} reports no GPU{1}", hsa.path, refusal);
  return agents;
}

Expected<void *> Agent::allocate(Pool pool, uint64_t size) const {
  hsa_amd_memory_pool_t source = pools[unsigned(pool)];
  void *address = nullptr;
  if (Error error = hsa.check(
          hsa.hsa_amd_memory_pool_allocate(source, size, 0, &address),
          "allocate " + Twine(size) + " bytes of " +
              (pool == Pool::Device ? "device" : "shared host") + " memory"))
    return error;
  bool isOnGpu = pool == Pool::Device &&
                 source.handle != pools[unsigned(Pool::Shared)].handle;
  if (isOnGpu)
    return address;
  if (Error error = hsa.check(
          hsa.hsa_amd_agents_allow_access(1, &handle, nullptr, address),
          "give the GPU access to host memory"))
    return joinErrors(std::move(error), free(address));
  return address;
}

Error Agent::free(void *address) const {
  return hsa.check(hsa.hsa_amd_memory_pool_free(address), "free memory");
}
