// The C API, over Device and Module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Module.h"
#include "hsaco/Target/Error.h"
#include "hsaco/hsaco_runtime.h"

using namespace llvm;
using namespace hsaco;

struct hsaco_error {
  std::string message;
};

struct hsaco_device {
  Device &device;
  std::string target;
};

static hsaco_error *toHandle(Error error) {
  return error ? new hsaco_error{toString(std::move(error))} : nullptr;
}

/// Runs `body` unless one of the `required` pointers is null.
template <typename Body>
static hsaco_error *guarded(const char *function,
                            std::initializer_list<const void *> required,
                            Body body) {
  if (is_contained(required, nullptr))
    return toHandle(makeError("{0} was given a null pointer", function));
  return toHandle(body());
}

const char *hsaco_error_message(const hsaco_error *error) {
  return error ? error->message.c_str() : "";
}

void hsaco_error_free(hsaco_error *error) { delete error; }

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
    Expected<Device &> opened = Device::open(*options);
    if (!opened)
      return opened.takeError();
    static auto *handle =
        new hsaco_device{*opened, opened->info().target.str()};
    *device = handle;
    return Error::success();
  });
}

const char *hsaco_device_name(const hsaco_device *device) {
  return device ? device->device.info().name.c_str() : "";
}

const char *hsaco_device_target(const hsaco_device *device) {
  return device ? device->target.c_str() : "";
}

hsaco_error *hsaco_device_synchronize(hsaco_device *device) {
  return guarded(__func__, {device},
                 [&] { return device->device.synchronize(); });
}

hsaco_error *hsaco_memory_allocate(hsaco_device *device, size_t size,
                                   void **address) {
  return guarded(__func__, {device, address}, [&] {
    return device->device.allocate(size, Device::MemoryKind::DeviceOnly)
        .moveInto(*address);
  });
}

hsaco_error *hsaco_memory_allocate_shared(hsaco_device *device, size_t size,
                                          void **address) {
  return guarded(__func__, {device, address}, [&] {
    return device->device.allocate(size, Device::MemoryKind::HostShared)
        .moveInto(*address);
  });
}

hsaco_error *hsaco_memory_free(hsaco_device *device, void *address) {
  return guarded(__func__, {device},
                 [&] { return device->device.free(address); });
}

hsaco_error *hsaco_memory_copy(hsaco_device *device, void *to, const void *from,
                               size_t size) {
  return guarded(__func__, {device},
                 [&] { return device->device.copy(to, from, size); });
}

hsaco_error *hsaco_memory_register(hsaco_device *device, void *address,
                                   size_t size) {
  return guarded(__func__, {device},
                 [&] { return device->device.registerHost(address, size); });
}

hsaco_error *hsaco_memory_unregister(hsaco_device *device, void *address) {
  return guarded(__func__, {device},
                 [&] { return device->device.unregisterHost(address); });
}

hsaco_error *hsaco_module_load(hsaco_device *device, const void *image,
                               size_t size, hsaco_module **module) {
  return guarded(__func__, {device, module}, [&] {
    std::unique_ptr<Module> loaded;
    Error error = Module::load(device->device, image, size).moveInto(loaded);
    *module = reinterpret_cast<hsaco_module *>(loaded.release());
    return error;
  });
}

hsaco_error *hsaco_module_unload(hsaco_module *module) {
  if (!module)
    return nullptr;
  return toHandle(Module::unload(
      std::unique_ptr<Module>(reinterpret_cast<Module *>(module))));
}

hsaco_error *hsaco_module_find_kernel(hsaco_module *module, const char *name,
                                      const hsaco_kernel **kernel) {
  return guarded(__func__, {module, name, kernel}, [&] {
    Expected<const LoadedKernel &> found =
        reinterpret_cast<Module *>(module)->findKernel(name);
    *kernel = found ? reinterpret_cast<const hsaco_kernel *>(&*found) : nullptr;
    return found.takeError();
  });
}

hsaco_error *
hsaco_kernel_launch(hsaco_device *device, const hsaco_kernel *kernel,
                    const uint32_t grid[3], const uint32_t block[3],
                    uint32_t sharedMemoryBytes, size_t argumentCount,
                    const void *const *values, const size_t *sizes) {
  return guarded(__func__, {device, kernel, grid, block}, [&]() -> Error {
    if (argumentCount && !sizes)
      return makeError("hsaco_kernel_launch was given no argument sizes");
    return device->device.launch(
        *reinterpret_cast<const LoadedKernel *>(kernel),
        {{grid[0], grid[1], grid[2]},
         {block[0], block[1], block[2]},
         sharedMemoryBytes},
        {values, sizes, argumentCount});
  });
}
