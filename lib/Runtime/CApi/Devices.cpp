// The C API for errors, options, devices and memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../SystemState.h"
#include "Handles.h"
#include "hsaco/Runtime/Errors.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco;

struct hsaco_error {
  hsaco_error_kind kind;
  std::string message;
};

struct hsaco_options {
  DeviceOptions options;
};

struct hsaco_system {
  System system;
  std::vector<std::string> targets;
};

hsaco_error *hsaco::toHandle(Error error) {
  if (!error)
    return nullptr;
  hsaco_error_kind kind = HSACO_ERROR_OTHER;
  visitErrors(error, [&](const ErrorInfoBase &info) {
    if (info.isA<DeviceFailure>())
      kind = HSACO_ERROR_KERNEL;
    else if (info.isA<ArgumentError>())
      kind = HSACO_ERROR_ARGUMENT;
  });
  return new hsaco_error{kind, toString(std::move(error))};
}

Error hsaco::lookUp(StringRef name,
                    ArrayRef<std::pair<StringRef, uint64_t>> table,
                    uint64_t &value) {
  for (auto [key, answer] : table) {
    if (key == name) {
      value = answer;
      return Error::success();
    }
  }
  return makeError("unknown property '{0}'; the properties are {1}", name,
                   join(make_first_range(table), ", "));
}

const char *hsaco_error_message(const hsaco_error *error) {
  return error ? error->message.c_str() : "";
}

hsaco_error_kind hsaco_error_get_kind(const hsaco_error *error) {
  return error ? error->kind : HSACO_ERROR_NONE;
}

void hsaco_error_free(hsaco_error *error) { delete error; }

hsaco_error *hsaco_options_create(hsaco_options **options) {
  return guarded(__func__, {options}, [&] {
    Expected<DeviceOptions> read = DeviceOptions::fromEnvironment();
    *options = read ? new hsaco_options{*read} : nullptr;
    return read.takeError();
  });
}

hsaco_error *hsaco_options_set(hsaco_options *options, const char *name,
                               const char *value) {
  return guarded(__func__, {options, name, value}, [&] {
    DeviceOptions changed = options->options;
    Error error = changed.set(name, value);
    if (!error)
      options->options = std::move(changed);
    return error;
  });
}

void hsaco_options_destroy(hsaco_options *options) { delete options; }

static Expected<DeviceOptions> unwrap(const hsaco_options *options) {
  return options ? options->options : DeviceOptions::fromEnvironment();
}

hsaco_error *hsaco_system_open(const hsaco_options *given,
                               hsaco_system **system) {
  return guarded(__func__, {system}, [&]() -> Error {
    Expected<DeviceOptions> options = unwrap(given);
    if (!options)
      return options.takeError();
    Expected<System> opened = System::open(*options);
    if (!opened)
      return opened.takeError();
    *system = new hsaco_system{std::move(*opened)};
    for (const DeviceInfo &device : (*system)->system.devices())
      (*system)->targets.push_back(device.target.str());
    return Error::success();
  });
}

void hsaco_system_close(hsaco_system *system) { delete system; }

size_t hsaco_system_device_count(const hsaco_system *system) {
  return system ? system->targets.size() : 0;
}

const char *hsaco_system_device_name(const hsaco_system *system, size_t index) {
  return index < hsaco_system_device_count(system)
             ? system->system.devices()[index].name.c_str()
             : "";
}

const char *hsaco_system_device_target(const hsaco_system *system,
                                       size_t index) {
  return index < hsaco_system_device_count(system)
             ? system->targets[index].c_str()
             : "";
}

static Error open(const DeviceOptions &options, hsaco_device *&result) {
  // One for each index and never freed, so a closed handle gives errors.
  static auto *handles = new std::map<unsigned, hsaco_device>;
  std::lock_guard guard(SystemState::lifetimeMutex());
  Expected<Device &> device = Device::open(options);
  if (!device)
    return device.takeError();
  result = &(*handles)[device->info().index];
  if (!result->defaultStream.stream || &result->get() != &*device)
    *result = {{Stream::defaultOf(*device)}, device->info().target.str()};
  return Error::success();
}

hsaco_error *hsaco_device_open(const char *choice, const char *emulatedChip,
                               hsaco_device **device) {
  return guarded(__func__, {device}, [&]() -> Error {
    Expected<DeviceOptions> options = DeviceOptions::fromEnvironment();
    if (!options)
      return options.takeError();
    if (choice)
      if (Error error = parseDeviceChoice(choice).moveInto(options->choice))
        return error;
    if (emulatedChip)
      options->emulatedChip = emulatedChip;
    return open(*options, *device);
  });
}

hsaco_error *hsaco_device_open_with(const hsaco_options *given,
                                    hsaco_device **device) {
  return guarded(__func__, {device}, [&] {
    Expected<DeviceOptions> options = unwrap(given);
    if (!options)
      return options.takeError();
    options->isQuiet = true;
    return open(*options, *device);
  });
}

void hsaco_device_close(hsaco_device *device) {
  if (device)
    device->get().close();
}

hsaco_error *hsaco_device_reset(hsaco_device *device) {
  return guarded(__func__, {device}, [&] { return device->get().reset(); });
}

const char *hsaco_device_name(const hsaco_device *device) {
  return device ? device->get().info().name.c_str() : "";
}

const char *hsaco_device_target(const hsaco_device *device) {
  return device ? device->target.c_str() : "";
}

const char *hsaco_device_note(const hsaco_device *device) {
  return device ? device->get().note().c_str() : "";
}

hsaco_error *hsaco_device_query(const hsaco_device *device, const char *name,
                                uint64_t *value) {
  return guarded(__func__, {device, name, value}, [&] {
    const DeviceInfo &info = device->get().info();
    DeviceCounters counters = device->get().counters();
    return lookUp(name,
                  {{"index", info.index},
                   {"is_emulator", info.isEmulator},
                   {"memory_bytes", info.memoryBytes},
                   {"compute_units", info.computeUnits},
                   {"wave_size", info.target.chip->defaultWaveSize()},
                   {"max_lds_bytes", info.target.chip->maxLdsBytes()},
                   {"packets", counters.packets},
                   {"copies", counters.copies},
                   {"signals", counters.signals},
                   {"interrupts", counters.interrupts},
                   {"host_waits", counters.hostWaits}},
                  *value);
  });
}

hsaco_error *hsaco_device_synchronize(hsaco_device *device) {
  return guarded(__func__, {device},
                 [&] { return device->get().synchronize(); });
}

hsaco_error *hsaco_device_begin_profile(hsaco_device *device) {
  return guarded(__func__, {device},
                 [&] { return device->get().beginProfile(); });
}

hsaco_error *hsaco_device_end_profile(hsaco_device *device, const char **json) {
  static thread_local std::string text;
  return guarded(__func__, {device, json}, [&] {
    Error error = device->get().endProfile().moveInto(text);
    *json = text.c_str();
    return error;
  });
}

hsaco_error *hsaco_memory_allocate(hsaco_device *device, size_t size,
                                   void **address) {
  return guarded(__func__, {device, address}, [&] {
    return device->get()
        .allocate(size, Device::MemoryKind::DeviceOnly)
        .moveInto(*address);
  });
}

hsaco_error *hsaco_memory_allocate_shared(hsaco_device *device, size_t size,
                                          void **address) {
  return guarded(__func__, {device, address}, [&] {
    return device->get()
        .allocate(size, Device::MemoryKind::HostShared)
        .moveInto(*address);
  });
}

hsaco_error *hsaco_memory_free(hsaco_device *device, void *address) {
  return guarded(__func__, {device},
                 [&] { return device->get().free(address); });
}

hsaco_error *hsaco_memory_copy(hsaco_device *device, void *to, const void *from,
                               size_t size) {
  return guarded(__func__, {device},
                 [&] { return device->get().copy(to, from, size); });
}

hsaco_error *hsaco_memory_register(hsaco_device *device, void *address,
                                   size_t size) {
  return guarded(__func__, {device},
                 [&] { return device->get().registerHost(address, size); });
}

hsaco_error *hsaco_memory_unregister(hsaco_device *device, void *address) {
  return guarded(__func__, {device},
                 [&] { return device->get().unregisterHost(address); });
}
