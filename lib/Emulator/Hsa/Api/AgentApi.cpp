// The HSA functions on agents and their ISAs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "System.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator::hsa;

constexpr size_t nameBytes = 64;
constexpr std::array<uint16_t, 3> maxWorkgroupDimensions{
    maxBlockSize, maxBlockSize, maxBlockSize};
constexpr hsa_dim3_t maxGridDimensions{UINT32_MAX, UINT32_MAX, UINT32_MAX};

/// A handle is the target's ELF flags: the machine, then xnack and sramecc.
static hsa_isa_t isaOf(const TargetId &target) {
  return {target.chip->elfMachine | unsigned(target.xnack) << 8 |
          unsigned(target.sramEcc) << 10};
}

static std::optional<TargetId> targetOf(hsa_isa_t isa) {
  if (!isUInt<12>(isa.handle))
    return std::nullopt;
  return expectedToOptional(
      TargetId::fromElfFlags(isa.handle, /*codeObjectVersion=*/6));
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void *),
                                void *data) {
  HSACO_REQUIRE_SYSTEM();
  SmallVector<hsa_agent_t> agents = {cpuAgent};
  for (unsigned gpu = 0; gpu < system->gpuCount(); ++gpu)
    agents.push_back(gpuAgent(gpu));
  return iterate<hsa_agent_t>(agents, callback, data);
}

static hsa_status_t amdAgentInfo(const System &system, hsa_agent_t agent,
                                 unsigned attribute, void *value) {
  // Newer than the oldest headers that this builds with.
  enum {
    MemoryAvailable = 0xA015,
    TimestampFrequency,
    CopyEngines = 0xA10A,
    PeerCopyEngines,
    Dies = 0xA111,
    DriverId,
    NearestCpu,
    MemoryProperties
  };
  enum { FirstImageLimit = 0x3000, LastImageLimit = 0x300B };
  bool gpu = isGpu(agent);
  unsigned index = gpu ? gpuOf(agent) : 0;
  const Chip &chip = system.chipOf(index);
  // HIP asks for the limits before it knows whether there are images.
  if (attribute >= FirstImageLimit && attribute <= LastImageLimit)
    return answer<uint32_t>(value, 0);
  auto ofGpu = [&](uint32_t number) {
    return answer<uint32_t>(value, gpu ? number : 0);
  };
  switch (attribute) {
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answerText(value, gpu ? ("Emulated " + chip.name).str() : "Host CPU",
                      nameBytes);
  case HSA_AMD_AGENT_INFO_UUID:
    return gpu ? answerText(value, formatv("GPU-e{0:x-15}", index).str(), 21)
               : answerText(value, "CPU-XX", sizeof("CPU-XX"));
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
  case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
    return answer<uint32_t>(value, gpu ? computeUnits : availableCpus());
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
    return ofGpu(wavesPerComputeUnit);
  case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
    return ofGpu(chip.defaultWaveSize() == 32 ? 2 : 4);
  case HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES:
  case HSA_AMD_AGENT_INFO_NUM_SHADER_ARRAYS_PER_SE:
  case Dies:
    return ofGpu(1);
  case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID:
  case DriverId:
    return ofGpu(1 + index);
  case HSA_AMD_AGENT_INFO_BDFID:
    return ofGpu((1 + index) << 8);
  case CopyEngines:
    return ofGpu(2);
  case MemoryProperties:
    return answer<uint64_t>(value, 0);
  case HSA_AMD_AGENT_INFO_CACHELINE_SIZE:
    return answer<uint32_t>(value, 64);
  // In MHz, as the shader clock counts.
  case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    return answer<uint32_t>(value, 100);
  // There is no board to describe, but programs divide by these two.
  case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
    return ofGpu(256);
  case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
    return ofGpu(1000);
  case HSA_AMD_AGENT_INFO_CHIP_ID:
  case HSA_AMD_AGENT_INFO_MAX_ADDRESS_WATCH_POINTS:
  case PeerCopyEngines:
  case HSA_AMD_AGENT_INFO_DOMAIN:
  case HSA_AMD_AGENT_INFO_ASIC_REVISION:
    return answer<uint32_t>(value, 0);
  case HSA_AMD_AGENT_INFO_HDP_FLUSH:
    return answer<hsa_amd_hdp_flush_t>(value, {});
  case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
    return answer<bool>(value, gpu && hasCooperativeQueues(chip));
  case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
    return answer<bool>(value, false);
  case MemoryAvailable:
    return answer<uint64_t>(value, gpu ? system.memory->available(index)
                                       : system.memory->available());
  case TimestampFrequency:
    return answer<uint64_t>(value, gpu ? 100'000'000 : timestampFrequency);
  case NearestCpu:
    return answer<hsa_agent_t>(value, gpu ? cpuAgent : hsa_agent_t{0});
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute,
                                void *value) {
  HSACO_REQUIRE_SYSTEM();
  if (!value)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isAgent(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  bool gpu = isGpu(agent);
  const TargetId &target = system->options.targets[gpu ? gpuOf(agent) : 0];
  auto ofGpu = [&](uint32_t number) {
    return answer<uint32_t>(value, gpu ? number : 0);
  };
  switch (unsigned(attribute)) {
  case HSA_AGENT_INFO_NAME:
    return answerText(value, gpu ? target.chip->name : "Host CPU", nameBytes);
  case HSA_AGENT_INFO_VENDOR_NAME:
    return answerText(value, gpu ? "AMD" : "CPU", nameBytes);
  case HSA_AGENT_INFO_FEATURE:
    return ofGpu(HSA_AGENT_FEATURE_KERNEL_DISPATCH);
  case HSA_AGENT_INFO_MACHINE_MODEL:
    return answer<hsa_machine_model_t>(value, HSA_MACHINE_MODEL_LARGE);
  case HSA_AGENT_INFO_PROFILE:
    return answer<hsa_profile_t>(value,
                                 gpu ? HSA_PROFILE_BASE : HSA_PROFILE_FULL);
  case HSA_AGENT_INFO_DEFAULT_FLOAT_ROUNDING_MODE:
  case HSA_AGENT_INFO_BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES:
    return answer<uint32_t>(value, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR);
  case HSA_AGENT_INFO_FAST_F16_OPERATION:
    return answer<bool>(value, gpu);
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
    return ofGpu(target.chip->defaultWaveSize());
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return answer<std::array<uint16_t, 3>>(
        value, gpu ? maxWorkgroupDimensions : std::array<uint16_t, 3>{});
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
    return ofGpu(maxBlockSize);
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return answer<hsa_dim3_t>(value, gpu ? maxGridDimensions : hsa_dim3_t{});
  case HSA_AGENT_INFO_GRID_MAX_SIZE:
    return ofGpu(UINT32_MAX);
  case HSA_AGENT_INFO_FBARRIER_MAX_SIZE:
    return ofGpu(32);
  case HSA_AGENT_INFO_QUEUES_MAX:
    return ofGpu(maxQueues);
  case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
    return ofGpu(minQueueSize);
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return ofGpu(maxQueueSize);
  case HSA_AGENT_INFO_QUEUE_TYPE:
    return answer<hsa_queue_type32_t>(value, HSA_QUEUE_TYPE_MULTI);
  case HSA_AGENT_INFO_NODE:
    return ofGpu(1 + gpuOf(agent));
  case HSA_AGENT_INFO_DEVICE:
    return answer<hsa_device_type_t>(value, gpu ? HSA_DEVICE_TYPE_GPU
                                                : HSA_DEVICE_TYPE_CPU);
  case HSA_AGENT_INFO_CACHE_SIZE:
    return answer<std::array<uint32_t, 4>>(value, {16 << 10, 4 << 20});
  case HSA_AGENT_INFO_ISA:
    return answer<hsa_isa_t>(value, gpu ? isaOf(target) : hsa_isa_t{0});
  case HSA_AGENT_INFO_EXTENSIONS:
    // Without the image bit HIP has no alignment for pitched memory. Its limits
    // are 0, and its functions fail.
    return answerText(
        value, gpu ? std::string(1, 1 << HSA_EXTENSION_IMAGES) : "", 128);
  case HSA_AGENT_INFO_VERSION_MAJOR:
  case HSA_AGENT_INFO_VERSION_MINOR:
    return answer<uint16_t>(value, 1);
  }
  return amdAgentInfo(*system, agent, attribute, value);
}

// Caches are not modelled, so there is none to visit or to ask about.
hsa_status_t hsa_agent_iterate_caches(hsa_agent_t agent,
                                      hsa_status_t (*callback)(hsa_cache_t,
                                                               void *),
                                      void *data) {
  HSACO_REQUIRE_SYSTEM();
  return isAgent(agent) ? iterate<hsa_cache_t>({}, callback, data)
                        : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t hsa_cache_get_info(hsa_cache_t, hsa_cache_info_t, void *) {
  HSACO_REQUIRE_SYSTEM();
  return HSA_STATUS_ERROR_INVALID_CACHE;
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent,
                                    hsa_status_t (*callback)(hsa_isa_t, void *),
                                    void *data) {
  HSACO_REQUIRE_SYSTEM();
  if (!isAgent(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  SmallVector<hsa_isa_t, 2> isas;
  if (isGpu(agent)) {
    TargetId target = system->options.targets[gpuOf(agent)];
    isas.push_back(isaOf(target));
    // HIP up to 6.3 and OpenMP 19 pass over an agent with a second ISA.
    if (system->options.isStrict && !target.chip->generic.empty()) {
      target.chip = &cantFail(Chip::fromName(target.chip->generic));
      isas.push_back(isaOf(target));
    }
  }
  return iterate<hsa_isa_t>(isas, callback, data);
}

hsa_status_t hsa_isa_from_name(const char *name, hsa_isa_t *isa) {
  HSACO_REQUIRE_SYSTEM();
  if (!name || !isa)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<TargetId> target = expectedToOptional(TargetId::parse(name));
  if (!target || target->isaName() != name)
    return HSA_STATUS_ERROR_INVALID_ISA_NAME;
  return answer<hsa_isa_t>(isa, isaOf(*target));
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute,
                                  void *value) {
  HSACO_REQUIRE_SYSTEM();
  if (!value)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<TargetId> target = targetOf(isa);
  if (!target)
    return HSA_STATUS_ERROR_INVALID_ISA;
  std::string name = target->isaName();
  switch (unsigned(attribute)) {
  // ROCr counts and writes the terminator, although hsa.h says otherwise.
  case HSA_ISA_INFO_NAME_LENGTH:
    return answer<uint32_t>(value, name.size() + 1);
  case HSA_ISA_INFO_NAME:
    return answerText(value, name, name.size() + 1);
  case HSA_ISA_INFO_CALL_CONVENTION_COUNT:
    return answer<uint32_t>(value, 1);
  case HSA_ISA_INFO_CALL_CONVENTION_INFO_WAVEFRONT_SIZE:
    return answer<uint32_t>(value, target->chip->defaultWaveSize());
  case HSA_ISA_INFO_CALL_CONVENTION_INFO_WAVEFRONTS_PER_COMPUTE_UNIT:
    return answer<uint32_t>(value, wavesPerComputeUnit);
  case HSA_ISA_INFO_MACHINE_MODELS:
    return answer<std::array<bool, 2>>(value, {false, true});
  case HSA_ISA_INFO_PROFILES:
    return answer<std::array<bool, 2>>(value, {true, false});
  case HSA_ISA_INFO_DEFAULT_FLOAT_ROUNDING_MODES:
  case HSA_ISA_INFO_BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES:
    return answer<std::array<bool, 3>>(value, {false, false, true});
  case HSA_ISA_INFO_FAST_F16_OPERATION:
    return answer<bool>(value, true);
  case HSA_ISA_INFO_WORKGROUP_MAX_DIM:
    return answer<std::array<uint16_t, 3>>(value, maxWorkgroupDimensions);
  case HSA_ISA_INFO_WORKGROUP_MAX_SIZE:
    return answer<uint32_t>(value, maxBlockSize);
  case HSA_ISA_INFO_GRID_MAX_DIM:
    return answer<hsa_dim3_t>(value, maxGridDimensions);
  case HSA_ISA_INFO_GRID_MAX_SIZE:
    return answer<uint64_t>(value, UINT64_MAX);
  case HSA_ISA_INFO_FBARRIER_MAX_SIZE:
    return answer<uint32_t>(value, 32);
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_isa_get_info(hsa_isa_t isa, hsa_isa_info_t attribute,
                              uint32_t index, void *value) {
  HSACO_REQUIRE_SYSTEM();
  return index ? HSA_STATUS_ERROR_INVALID_INDEX
               : hsa_isa_get_info_alt(isa, attribute, value);
}

hsa_status_t hsa_isa_compatible(hsa_isa_t codeIsa, hsa_isa_t agentIsa,
                                bool *result) {
  HSACO_REQUIRE_SYSTEM();
  if (!result)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<TargetId> code = targetOf(codeIsa), agent = targetOf(agentIsa);
  return code && agent ? answer<bool>(result, code->runsOn(*agent))
                       : HSA_STATUS_ERROR_INVALID_ISA;
}

// A wavefront's handle is its size.
hsa_status_t
hsa_isa_iterate_wavefronts(hsa_isa_t isa,
                           hsa_status_t (*callback)(hsa_wavefront_t, void *),
                           void *data) {
  HSACO_REQUIRE_SYSTEM();
  std::optional<TargetId> target = targetOf(isa);
  if (!target)
    return HSA_STATUS_ERROR_INVALID_ISA;
  return iterate<hsa_wavefront_t>(
      hsa_wavefront_t{target->chip->defaultWaveSize()}, callback, data);
}

hsa_status_t hsa_wavefront_get_info(hsa_wavefront_t wavefront,
                                    hsa_wavefront_info_t attribute,
                                    void *value) {
  HSACO_REQUIRE_SYSTEM();
  if (wavefront.handle != 32 && wavefront.handle != 64)
    return HSA_STATUS_ERROR_INVALID_WAVEFRONT;
  if (!value || attribute != HSA_WAVEFRONT_INFO_SIZE)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return answer<uint32_t>(value, wavefront.handle);
}
