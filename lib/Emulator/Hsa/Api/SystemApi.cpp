// The HSA functions on the system as a whole.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "System.h"

using namespace hsaco::emulator::hsa;

static const char *statusText(unsigned status) {
#define STATUS(NAME, TEXT)                                                     \
  case HSA_STATUS_##NAME:                                                      \
    return "HSA_STATUS_" #NAME ": " TEXT
  switch (status) {
    STATUS(SUCCESS, "no error");
    STATUS(INFO_BREAK, "a callback ended the iteration");
    STATUS(ERROR, "the operation failed");
    STATUS(ERROR_INVALID_ARGUMENT, "an argument is invalid");
    STATUS(ERROR_INVALID_QUEUE_CREATION, "the agent has no such queue");
    STATUS(ERROR_INVALID_ALLOCATION, "the allocation is invalid");
    STATUS(ERROR_INVALID_AGENT, "no such agent");
    STATUS(ERROR_INVALID_REGION, "no such region");
    STATUS(ERROR_INVALID_SIGNAL, "no such signal");
    STATUS(ERROR_INVALID_QUEUE, "no such queue");
    STATUS(ERROR_OUT_OF_RESOURCES, "out of memory or another resource");
    STATUS(ERROR_INVALID_PACKET_FORMAT, "a packet is malformed");
    STATUS(ERROR_RESOURCE_FREE, "a resource could not be released");
    STATUS(ERROR_NOT_INITIALIZED, "hsa_init has not been called");
    STATUS(ERROR_REFCOUNT_OVERFLOW, "too many references");
    STATUS(ERROR_INCOMPATIBLE_ARGUMENTS, "the arguments do not fit together");
    STATUS(ERROR_INVALID_INDEX, "an index is out of range");
    STATUS(ERROR_INVALID_ISA, "no such ISA");
    STATUS(ERROR_INVALID_ISA_NAME, "no ISA has this name");
    STATUS(ERROR_INVALID_CODE_OBJECT, "the code object is invalid");
    STATUS(ERROR_INVALID_EXECUTABLE, "no such executable");
    STATUS(ERROR_FROZEN_EXECUTABLE, "the executable is frozen");
    STATUS(ERROR_INVALID_SYMBOL_NAME, "no symbol has this name");
    STATUS(ERROR_VARIABLE_ALREADY_DEFINED, "a symbol is defined twice");
    STATUS(ERROR_VARIABLE_UNDEFINED, "a symbol is undefined");
    STATUS(ERROR_EXCEPTION, "a kernel raised an exception");
    STATUS(ERROR_INVALID_CODE_SYMBOL, "no such code object symbol");
    STATUS(ERROR_INVALID_EXECUTABLE_SYMBOL, "no such executable symbol");
    STATUS(ERROR_INVALID_FILE, "the file cannot be read");
    STATUS(ERROR_INVALID_CODE_OBJECT_READER, "no such code object reader");
    STATUS(ERROR_INVALID_CACHE, "no such cache");
    STATUS(ERROR_INVALID_WAVEFRONT, "no such wavefront");
    STATUS(ERROR_INVALID_SIGNAL_GROUP, "no such signal group");
    STATUS(ERROR_INVALID_RUNTIME_STATE, "the runtime is in the wrong state");
    STATUS(ERROR_FATAL, "the queue cannot go on");
    STATUS(ERROR_INVALID_MEMORY_POOL, "no such memory pool");
    STATUS(ERROR_MEMORY_APERTURE_VIOLATION, "a kernel used an illegal address");
    STATUS(ERROR_ILLEGAL_INSTRUCTION, "a kernel ran an illegal instruction");
    STATUS(ERROR_MEMORY_FAULT, "a kernel used memory that it has no access to");
  }
#undef STATUS
  return nullptr;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **text) {
  if (!text || !statusText(status))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return answer<const char *>(text, statusText(status));
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
  HSACO_REQUIRE_SYSTEM();
  if (!value)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  // Newer than the oldest headers that this builds with.
  enum { DmaBufSupported = 0x204, VirtualMemorySupported, XnackEnabled };
  switch (unsigned(attribute)) {
  case HSA_SYSTEM_INFO_VERSION_MAJOR:
  case HSA_SYSTEM_INFO_VERSION_MINOR:
    return answer<uint16_t>(value, 1);
  case HSA_SYSTEM_INFO_TIMESTAMP:
    return answer<uint64_t>(value, timestampOf(Clock::now()));
  case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
    return answer<uint64_t>(value, timestampFrequency);
  case HSA_SYSTEM_INFO_SIGNAL_MAX_WAIT:
    return answer<uint64_t>(value, UINT64_MAX);
  case HSA_SYSTEM_INFO_ENDIANNESS:
    return answer<hsa_endianness_t>(value, HSA_ENDIANNESS_LITTLE);
  case HSA_SYSTEM_INFO_MACHINE_MODEL:
    return answer<hsa_machine_model_t>(value, HSA_MACHINE_MODEL_LARGE);
  case HSA_SYSTEM_INFO_EXTENSIONS:
    return answerText(value, "", 128);
  case HSA_AMD_SYSTEM_INFO_BUILD_VERSION:
    return answer<const char *>(value, "mlir-hsaco emulator");
  case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
  case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
  case DmaBufSupported:
  case VirtualMemorySupported:
    return answer<bool>(value, false);
  case XnackEnabled:
    return answer<bool>(value, system->options.targets.front().xnack ==
                                   hsaco::FeatureSetting::On);
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

/// The emulator has no extension: no images, finalizer, profiler or loader
/// table.
static hsa_status_t denyExtension(uint16_t extension, bool *result) {
  HSACO_REQUIRE_SYSTEM();
  if (!result || (extension > HSA_EXTENSION_STD_LAST &&
                  (extension < HSA_AMD_FIRST_EXTENSION ||
                   extension > HSA_AMD_LAST_EXTENSION)))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return answer<bool>(result, false);
}

hsa_status_t hsa_system_extension_supported(uint16_t extension, uint16_t,
                                            uint16_t, bool *result) {
  return denyExtension(extension, result);
}

hsa_status_t hsa_system_major_extension_supported(uint16_t extension, uint16_t,
                                                  uint16_t *, bool *result) {
  return denyExtension(extension, result);
}

hsa_status_t hsa_agent_extension_supported(uint16_t extension,
                                           hsa_agent_t agent, uint16_t,
                                           uint16_t, bool *result) {
  return isAgent(agent) ? denyExtension(extension, result)
                        : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t hsa_agent_major_extension_supported(uint16_t extension,
                                                 hsa_agent_t agent, uint16_t,
                                                 uint16_t *, bool *result) {
  return isAgent(agent) ? denyExtension(extension, result)
                        : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t hsa_system_get_major_extension_table(uint16_t, uint16_t, size_t,
                                                  void *table) {
  HSACO_REQUIRE_SYSTEM();
  return table ? HSA_STATUS_ERROR : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t
hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback,
                                      void *data) {
  HSACO_REQUIRE_SYSTEM();
  if (!callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  system->monitor.addEventHandler(callback, data);
  return HSA_STATUS_SUCCESS;
}
