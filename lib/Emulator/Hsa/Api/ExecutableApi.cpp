// The HSA functions on code objects, executables and symbols.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/ProfileReport.h"
#include "Reports/Report.h"
#include "System.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace hsaco::emulator::hsa;

static hsa_status_t addReader(StringRef bytes, bool copy, uint64_t *handle) {
  HSACO_REQUIRE_SYSTEM();
  if (!bytes.data() || bytes.empty() || !handle)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Executables &all = system->executables;
  std::lock_guard guard(all.mutex);
  *handle = all.nextHandle++;
  CodeObjectReader &reader = all.readers[*handle];
  reader.bytes = copy ? StringRef(reader.storage = bytes) : bytes;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t removeReader(uint64_t handle, hsa_status_t ifAbsent) {
  HSACO_REQUIRE_SYSTEM();
  std::lock_guard guard(system->executables.mutex);
  return system->executables.readers.erase(handle) ? HSA_STATUS_SUCCESS
                                                   : ifAbsent;
}

hsa_status_t
hsa_code_object_reader_create_from_memory(const void *bytes, size_t size,
                                          hsa_code_object_reader_t *reader) {
  return addReader({static_cast<const char *>(bytes), size}, /*copy=*/false,
                   reader ? &reader->handle : nullptr);
}

hsa_status_t
hsa_code_object_reader_create_from_file(hsa_file_t file,
                                        hsa_code_object_reader_t *reader) {
  auto contents = MemoryBuffer::getOpenFile(file, "", /*FileSize=*/-1);
  if (!contents)
    return HSA_STATUS_ERROR_INVALID_FILE;
  return addReader((*contents)->getBuffer(), /*copy=*/true,
                   reader ? &reader->handle : nullptr);
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  return removeReader(reader.handle,
                      HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER);
}

// The deprecated hsa_code_object_t is a reader that owns its bytes.
hsa_status_t hsa_code_object_deserialize(void *bytes, size_t size, const char *,
                                         hsa_code_object_t *object) {
  return addReader({static_cast<const char *>(bytes), size}, /*copy=*/true,
                   object ? &object->handle : nullptr);
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t object) {
  return removeReader(object.handle, HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
}

static hsa_status_t createExecutable(Executable executable,
                                     hsa_executable_t *result) {
  HSACO_REQUIRE_SYSTEM();
  if (!result || unsigned(executable.profile) > HSA_PROFILE_FULL ||
      unsigned(executable.rounding) > HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Executables &all = system->executables;
  std::lock_guard guard(all.mutex);
  result->handle = all.nextHandle++;
  all.executables.emplace(result->handle, std::move(executable));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t
hsa_executable_create_alt(hsa_profile_t profile,
                          hsa_default_float_rounding_mode_t rounding,
                          const char *, hsa_executable_t *result) {
  return createExecutable({profile, rounding}, result);
}

hsa_status_t hsa_executable_create(hsa_profile_t profile,
                                   hsa_executable_state_t state, const char *,
                                   hsa_executable_t *result) {
  return createExecutable({profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                           state == HSA_EXECUTABLE_STATE_FROZEN},
                          result);
}

static hsa_status_t
withExecutable(hsa_executable_t handle,
               function_ref<hsa_status_t(System &, Executable &)> action) {
  HSACO_REQUIRE_SYSTEM();
  std::lock_guard guard(system->executables.mutex);
  auto found = system->executables.executables.find(handle.handle);
  if (found == system->executables.executables.end())
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  return action(*system, found->second);
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  return withExecutable(handle, [&](System &system, Executable &executable) {
    Executables &all = system.executables;
    if (system.options.statistics)
      printStatistics(executable);
    for (const std::shared_ptr<LoadedObject> &object : executable.objects) {
      object->isUnloaded = true;
      for (const Symbol &symbol : object->symbols) {
        all.symbols.erase(addressOf(&symbol));
        std::lock_guard guard(all.kernelsMutex);
        all.kernels.erase(symbol.address);
      }
      system.memory->release(object->address);
    }
    // The client may leave through _exit.
    if (system.options.profile)
      reportProfile(*system.options.profile, /*isFinal=*/false);
    all.executables.erase(handle.handle);
    return HSA_STATUS_SUCCESS;
  });
}

static hsa_status_t load(System &system, Executable &executable, unsigned gpu,
                         StringRef bytes) {
  Executable::Scope &scope = executable.scopes[gpu];
  auto object = std::make_shared<LoadedObject>();
  if (MaybeRefusal refusal =
          object->load(bytes, gpu, system.options.targets[gpu], *system.memory,
                       scope.addresses))
    return report(*refusal);
  for (const Symbol &symbol : object->symbols) {
    if (!scope.addresses.contains(symbol.name))
      continue;
    system.memory->release(object->address);
    return report(
        {HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED,
         "cannot load the code object: the executable already defines '" +
             symbol.name + "'"});
  }
  Executables &all = system.executables;
  std::lock_guard guard(all.kernelsMutex);
  for (Symbol &symbol : object->symbols) {
    if (symbol.kernel)
      all.kernels[symbol.address] = {object, &*symbol.kernel};
    all.symbols[addressOf(&symbol)] = &symbol;
    scope.symbols[symbol.name] = &symbol;
    scope.addresses[symbol.name] = symbol.address;
  }
  executable.objects.push_back(std::move(object));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(
    hsa_executable_t handle, hsa_agent_t agent, hsa_code_object_reader_t reader,
    const char *, hsa_loaded_code_object_t *result) {
  return withExecutable(handle, [&](System &system, Executable &executable) {
    auto found = system.executables.readers.find(reader.handle);
    if (found == system.executables.readers.end())
      return HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER;
    if (executable.isFrozen)
      return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
    if (!isGpu(agent))
      return isAgent(agent) ? HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS
                            : HSA_STATUS_ERROR_INVALID_AGENT;
    hsa_status_t status =
        load(system, executable, gpuOf(agent), found->second.bytes);
    if (status == HSA_STATUS_SUCCESS && result)
      result->handle = addressOf(executable.objects.back().get());
    return status;
  });
}

hsa_status_t hsa_executable_load_code_object(hsa_executable_t executable,
                                             hsa_agent_t agent,
                                             hsa_code_object_t object,
                                             const char *options) {
  return hsa_executable_load_agent_code_object(
      executable, agent, {object.handle}, options, nullptr);
}

static hsa_status_t define(hsa_executable_t handle, GpuSet gpus,
                           const char *name, void *address) {
  return withExecutable(handle, [&](System &system, Executable &executable) {
    if (!name || !address)
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (executable.isFrozen)
      return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
    for (unsigned gpu = 0; gpu < system.gpuCount(); ++gpu)
      if (gpus & onlyGpu(gpu) &&
          !executable.scopes[gpu]
               .addresses.try_emplace(name, addressOf(address))
               .second)
        return HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED;
    return HSA_STATUS_SUCCESS;
  });
}

hsa_status_t hsa_executable_global_variable_define(hsa_executable_t executable,
                                                   const char *name,
                                                   void *address) {
  return define(executable, allGpus, name, address);
}

hsa_status_t
hsa_executable_agent_global_variable_define(hsa_executable_t executable,
                                            hsa_agent_t agent, const char *name,
                                            void *address) {
  return isGpu(agent) ? define(executable, onlyGpu(gpuOf(agent)), name, address)
                      : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t
hsa_executable_readonly_variable_define(hsa_executable_t executable,
                                        hsa_agent_t agent, const char *name,
                                        void *address) {
  return hsa_executable_agent_global_variable_define(executable, agent, name,
                                                     address);
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char *) {
  return withExecutable(handle, [](System &, Executable &executable) {
    if (std::exchange(executable.isFrozen, true))
      return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
    for (const std::shared_ptr<LoadedObject> &object : executable.objects)
      object->isFrozen = true;
    return HSA_STATUS_SUCCESS;
  });
}

// Loading has checked all that there is to check.
hsa_status_t hsa_executable_validate_alt(hsa_executable_t handle, const char *,
                                         uint32_t *result) {
  return withExecutable(handle, [&](System &, Executable &) {
    return result ? answer<uint32_t>(result, 0)
                  : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  });
}

hsa_status_t hsa_executable_validate(hsa_executable_t executable,
                                     uint32_t *result) {
  return hsa_executable_validate_alt(executable, nullptr, result);
}

hsa_status_t hsa_executable_get_info(hsa_executable_t handle,
                                     hsa_executable_info_t attribute,
                                     void *value) {
  return withExecutable(handle, [&](System &, Executable &executable) {
    switch (value ? unsigned(attribute) : 0) {
    case HSA_EXECUTABLE_INFO_PROFILE:
      return answer<uint32_t>(value, executable.profile);
    case HSA_EXECUTABLE_INFO_STATE:
      return answer<uint32_t>(value, executable.isFrozen
                                         ? HSA_EXECUTABLE_STATE_FROZEN
                                         : HSA_EXECUTABLE_STATE_UNFROZEN);
    case HSA_EXECUTABLE_INFO_DEFAULT_FLOAT_ROUNDING_MODE:
      return answer<uint32_t>(value, executable.rounding);
    }
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  });
}

hsa_status_t
hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char *name,
                                  const hsa_agent_t *agent,
                                  hsa_executable_symbol_t *result) {
  return withExecutable(handle, [&](System &, Executable &executable) {
    if (!name || !result)
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    // Every symbol belongs to a GPU, and is not found without it.
    const Symbol *symbol =
        agent && isGpu(*agent)
            ? executable.scopes[gpuOf(*agent)].symbols.lookup(name)
            : nullptr;
    return symbol ? answer<uint64_t>(result, addressOf(symbol))
                  : HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
  });
}

hsa_status_t hsa_executable_get_symbol(hsa_executable_t executable,
                                       const char *module, const char *name,
                                       hsa_agent_t agent, int32_t,
                                       hsa_executable_symbol_t *result) {
  if (module && *module)
    return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
  return hsa_executable_get_symbol_by_name(executable, name, &agent, result);
}

static hsa_status_t
forEachSymbol(hsa_executable_t handle,
              function_ref<hsa_status_t(hsa_executable_symbol_t)> visit) {
  return withExecutable(handle, [&](System &, Executable &executable) {
    for (const std::shared_ptr<LoadedObject> &object : executable.objects)
      for (const Symbol &symbol : object->symbols)
        if (hsa_status_t status = visit({addressOf(&symbol)}))
          return status;
    return HSA_STATUS_SUCCESS;
  });
}

hsa_status_t hsa_executable_iterate_symbols(
    hsa_executable_t executable,
    hsa_status_t (*callback)(hsa_executable_t, hsa_executable_symbol_t, void *),
    void *data) {
  if (!callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return forEachSymbol(executable, [&](hsa_executable_symbol_t symbol) {
    return callback(executable, symbol, data);
  });
}

hsa_status_t hsa_executable_iterate_agent_symbols(
    hsa_executable_t executable, hsa_agent_t agent,
    hsa_status_t (*callback)(hsa_executable_t, hsa_agent_t,
                             hsa_executable_symbol_t, void *),
    void *data) {
  if (!callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isAgent(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  return forEachSymbol(executable, [&](hsa_executable_symbol_t symbol) {
    unsigned gpu = pointerTo<Symbol>(symbol.handle)->gpu;
    return gpuAgent(gpu).handle == agent.handle
               ? callback(executable, agent, symbol, data)
               : HSA_STATUS_SUCCESS;
  });
}

static hsa_status_t kernelInfo(const Kernel &kernel, uint64_t address,
                               unsigned attribute, void *value) {
  switch (attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    return answer<uint64_t>(value, address);
  // As in ROCr, these two do not come from the metadata, and can be too small.
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    return answer<uint32_t>(value, kernel.descriptor.kernarg_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
    return answer<uint32_t>(value, 16);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
    return answer<uint32_t>(value, kernel.descriptor.group_segment_fixed_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    return answer<uint32_t>(value,
                            kernel.descriptor.private_segment_fixed_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    return answer<bool>(value, kernel.usesDynamicStack());
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

static hsa_status_t variableInfo(const Symbol &symbol, unsigned attribute,
                                 void *value) {
  switch (attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
    return answer<uint64_t>(value, symbol.address);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ALLOCATION:
    return answer<uint32_t>(value, HSA_VARIABLE_ALLOCATION_AGENT);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SEGMENT:
    return answer<uint32_t>(value, symbol.isConstant
                                       ? HSA_VARIABLE_SEGMENT_READONLY
                                       : HSA_VARIABLE_SEGMENT_GLOBAL);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ALIGNMENT:
    return answer<uint32_t>(value, symbol.alignment);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    return answer<uint32_t>(value, symbol.size);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST:
    return answer<bool>(value, symbol.isConstant);
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t
hsa_executable_symbol_get_info(hsa_executable_symbol_t handle,
                               hsa_executable_symbol_info_t attribute,
                               void *value) {
  HSACO_REQUIRE_SYSTEM();
  if (!value)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::lock_guard guard(system->executables.mutex);
  auto found = system->executables.symbols.find(handle.handle);
  if (found == system->executables.symbols.end())
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL;
  const Symbol &symbol = *found->second;
  switch (unsigned(attribute)) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    return answer<uint32_t>(value, symbol.kernel ? HSA_SYMBOL_KIND_KERNEL
                                                 : HSA_SYMBOL_KIND_VARIABLE);
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
    return answer<uint32_t>(value, symbol.name.size());
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
    return answerText(value, symbol.name, symbol.name.size());
  case HSA_EXECUTABLE_SYMBOL_INFO_MODULE_NAME_LENGTH:
    return answer<uint32_t>(value, 0);
  case HSA_EXECUTABLE_SYMBOL_INFO_MODULE_NAME:
    return HSA_STATUS_SUCCESS;
  case HSA_EXECUTABLE_SYMBOL_INFO_AGENT:
    return answer<hsa_agent_t>(value, gpuAgent(symbol.gpu));
  case HSA_EXECUTABLE_SYMBOL_INFO_LINKAGE:
    return answer<uint32_t>(value, HSA_SYMBOL_LINKAGE_PROGRAM);
  case HSA_EXECUTABLE_SYMBOL_INFO_IS_DEFINITION:
    return answer<bool>(value, true);
  }
  return symbol.kernel
             ? kernelInfo(*symbol.kernel, symbol.address, attribute, value)
             : variableInfo(symbol, attribute, value);
}
