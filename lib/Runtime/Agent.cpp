// Finds the GPUs of an HSA library and their memory pools.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Agent.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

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

/// The exact ISA comes before any generic one.
static std::vector<std::string> isasOf(const HsaLibrary &hsa,
                                       hsa_agent_t agent) {
  std::vector<hsa_isa_t> isas;
  hsa.hsa_agent_iterate_isas(agent, append<hsa_isa_t>, &isas);
  std::vector<std::string> names;
  for (hsa_isa_t isa : isas) {
    uint32_t length = 0;
    hsa.hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME_LENGTH, &length);
    std::vector<char> name(length + 1);
    hsa.hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name.data());
    names.emplace_back(name.data());
  }
  return names;
}

/// The first pool of `owner` that allows allocation and has the flag `wanted`.
/// One that has other flags too is the second choice.
static std::optional<hsa_amd_memory_pool_t>
findPool(const HsaLibrary &hsa, hsa_agent_t owner, uint32_t wanted) {
  std::vector<hsa_amd_memory_pool_t> pools;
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

namespace {
/// A CPU's memory, and the way from one GPU to it.
struct HostMemory {
  hsa_agent_t cpu;
  hsa_amd_memory_pool_t shared, kernarg;
  uint64_t distance = 0;
  bool hasAtomics = true;
};
} // namespace

static std::optional<HostMemory> findNearestMemory(const HsaLibrary &hsa,
                                                   hsa_agent_t gpu,
                                                   ArrayRef<hsa_agent_t> cpus) {
  std::optional<HostMemory> nearest;
  for (hsa_agent_t cpu : cpus) {
    auto shared =
        findPool(hsa, cpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
    auto kernarg =
        findPool(hsa, cpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    if (!shared || !kernarg)
      continue;
    uint32_t hops = 0;
    hsa.hsa_amd_agent_memory_pool_get_info(
        gpu, *shared, HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS, &hops);
    std::vector<hsa_amd_memory_pool_link_info_t> links(hops);
    if (hops)
      hsa.hsa_amd_agent_memory_pool_get_info(
          gpu, *shared, HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO, links.data());
    HostMemory memory{cpu, *shared, *kernarg};
    for (const hsa_amd_memory_pool_link_info_t &link : links) {
      memory.distance += link.numa_distance;
      memory.hasAtomics &=
          link.atomic_support_32bit || link.atomic_support_64bit;
    }
    if (!nearest || memory.distance < nearest->distance)
      nearest = memory;
  }
  return nearest;
}

static Expected<Agent> describeGpu(const HsaLibrary &hsa, hsa_agent_t gpu,
                                   ArrayRef<hsa_agent_t> cpus) {
  std::vector<std::string> isas = isasOf(hsa, gpu);
  if (isas.empty())
    return makeError("it has no instruction set");
  Expected<TargetId> target = TargetId::parse(isas.front());
  if (!target)
    return target.takeError();
  std::optional<HostMemory> host = findNearestMemory(hsa, gpu, cpus);
  if (!host)
    return makeError("there is no system memory pool for it");
  hsa_amd_memory_pool_t device =
      findPool(hsa, gpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
          .value_or(host->shared);

  uint64_t ticksPerSecond = 0, memoryBytes = 0;
  hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &ticksPerSecond);
  hsa.hsa_amd_memory_pool_get_info(device, HSA_AMD_MEMORY_POOL_INFO_SIZE,
                                   &memoryBytes);
  auto count = [&](int attribute) {
    return query<uint32_t>(hsa, gpu, attribute);
  };
  uint32_t computeUnits = count(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  // The emulator lists no generic ISA, as HIP would then pass over its GPUs.
  bool runsGenericCode = hsa.isEmulator() || any_of(isas, [](StringRef name) {
                           return name.contains("-generic");
                         });
  return Agent{hsa,
               {*target, nameOf(hsa, gpu), hsa.path, hsa.isEmulator(),
                /*index=*/0, memoryBytes, computeUnits},
               gpu,
               host->cpu,
               query<hsa_profile_t>(hsa, gpu, HSA_AGENT_INFO_PROFILE),
               {device, host->shared, host->kernarg},
               count(HSA_AGENT_INFO_QUEUE_MIN_SIZE),
               count(HSA_AGENT_INFO_QUEUE_MAX_SIZE),
               computeUnits * count(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU),
               std::max<uint64_t>(ticksPerSecond / 1000, 1),
               host->hasAtomics,
               runsGenericCode};
}

/// As in HIP, `list` has indices and UUIDs, and ends before an invalid one.
static std::vector<hsa_agent_t> selectVisible(const HsaLibrary &hsa,
                                              ArrayRef<hsa_agent_t> gpus,
                                              StringRef list) {
  SetVector<size_t> indices;
  for (StringRef item : split(list, ',')) {
    auto hasUuid = [&](hsa_agent_t gpu) {
      auto uuid =
          query<std::array<char, 64>>(hsa, gpu, HSA_AMD_AGENT_INFO_UUID);
      return item.starts_with("GPU-") &&
             StringRef(uuid.data()).starts_with(item);
    };
    size_t index = 0;
    if (!to_integer(item, index, 10))
      index = find_if(gpus, hasUuid) - gpus.begin();
    if (index >= gpus.size())
      break;
    indices.insert(index);
  }
  std::vector<hsa_agent_t> visible;
  for (size_t index : indices)
    visible.push_back(gpus[index]);
  return visible;
}

Expected<Agent::List> Agent::findAll(const HsaLibrary &hsa) {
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

  List found;
  for (const char *name : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    StringRef list = std::getenv(name);
    if (list.empty() || gpus.empty())
      continue;
    std::vector<hsa_agent_t> visible = selectVisible(hsa, gpus, list);
    if (visible.empty())
      found.refusal = formatv("{0}={1} hides every GPU", name, list);
    // A list that names none of the emulator's GPUs is meant for real ones.
    if (!visible.empty() || !hsa.isEmulator())
      gpus = std::move(visible);
    break;
  }
  for (hsa_agent_t gpu : gpus) {
    Expected<Agent> agent = describeGpu(hsa, gpu, cpus);
    if (!agent) {
      found.refusal =
          formatv("{0}: {1}", nameOf(hsa, gpu), toString(agent.takeError()));
      continue;
    }
    agent->info.index = found.usable.size();
    found.usable.push_back(std::move(*agent));
  }
  return found;
}

bool Agent::canReach(const Agent &peer) const {
  hsa_amd_memory_pool_access_t access =
      HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  hsa.hsa_amd_agent_memory_pool_get_info(handle, peer.pool(Pool::Device),
                                         HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS,
                                         &access);
  return access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

Expected<void *> Agent::allocate(Pool source, uint64_t size,
                                 ArrayRef<hsa_agent_t> users) const {
  void *address = nullptr;
  if (Error error = hsa.check(
          hsa.hsa_amd_memory_pool_allocate(pool(source), size, 0, &address),
          "allocate " + Twine(size) + " bytes of " +
              (source == Pool::Device ? "device" : "shared host") + " memory"))
    return error;
  if (!isOnHost(source))
    return address;
  if (users.empty())
    users = handle;
  if (Error error = hsa.check(hsa.hsa_amd_agents_allow_access(
                                  users.size(), users.data(), nullptr, address),
                              "give the GPU access to host memory"))
    return joinErrors(std::move(error), free(address));
  return address;
}

Error Agent::free(void *address) const {
  return hsa.check(hsa.hsa_amd_memory_pool_free(address), "free memory");
}
