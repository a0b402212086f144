// Keeps the state of the mgpu* functions, from first use to exit.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MgpuProcess.h"
#include "ReadableMemory.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"

#include <cstdio>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;
using namespace hsaco::mgpu;

struct mgpu::Binary {
  struct OnDevice {
    std::once_flag loaded;
    std::unique_ptr<Module> module;
    /// MLIR asks for the kernel before every launch, always with the same
    /// constant, so that constant's address finds the earlier answer.
    std::array<std::atomic<const LoadedKernel *>, 256> recent{};
  };

  /// Empty if there is only one device.
  std::string image;
  std::vector<OnDevice> devices;
};

namespace {
struct Slot {
  std::atomic<Device *> device = nullptr;
  std::shared_ptr<Stream> defaultStream;
};

/// Never destroyed: global destructors unload modules.
struct Process {
  std::mutex mutex;
  /// Set once the next two are.
  std::atomic<Device *> firstDevice = nullptr;
  DeviceOptions options;
  /// By index.
  std::vector<Slot> slots;
  /// The one whose default stream last had work.
  Slot *lastDefault = nullptr;
  DenseMap<void *, std::shared_ptr<Stream>> streams;
  size_t streamsAfterSweep = 0;
  std::atomic<uintptr_t> lastStreamHandle = 0;
  SetVector<Binary *> binaries;
  std::atomic<bool> hasEnded = false;
};
} // namespace

static Process &process() {
  static auto *instance = new Process;
  return *instance;
}

static thread_local Device *chosenDevice = nullptr;

void mgpu::check(Error error) {
  if (!error)
    return;
  // Held for good: one thread reports, and no device output follows.
  flockfile(stdout);
  std::fflush(stdout);
  handleAllErrors(std::move(error), [](const ErrorInfoBase &info) {
    std::fprintf(stderr, "error: %s\n", info.message().c_str());
  });
  std::fflush(nullptr);
  // Exit handlers would wait for a device that may never finish.
  _exit(1);
}

void mgpu::checkAfterPending(Error error) {
  if (!error)
    return;
  finishMgpu();
  check(std::move(error));
}

bool mgpu::hasEnded() { return process().hasEnded; }

static void unload(Binary *binary) {
  std::unique_ptr<Binary> owner(binary);
  for (Binary::OnDevice &loaded : owner->devices)
    if (loaded.module)
      check(Module::unload(std::move(loaded.module)));
}

/// A program's global destructors run after the HSA library's, so its modules
/// are unloaded here, while their fini kernels can still run.
static void endProcess() {
  if (!process().firstDevice.load()->isForked()) {
    finishMgpu();
    std::lock_guard guard(process().mutex);
    while (!process().binaries.empty())
      unload(process().binaries.pop_back_val());
  }
  process().hasEnded = true;
}

static void addDevice(Device &device) {
  Slot &slot = process().slots[device.info().index];
  if (slot.device)
    return;
  device.checkOnlyExplicitOrder();
  slot.defaultStream = Stream::defaultOf(device);
  slot.device = &device;
}

Expected<DeviceInfo> hsaco::openMgpuDevice(const DeviceOptions &options) {
  Expected<Device &> device = Device::open(options);
  if (!device)
    return device.takeError();
  std::lock_guard guard(process().mutex);
  if (process().firstDevice)
    return process().firstDevice.load()->info();
  process().options = options;
  process().slots = std::vector<Slot>(device->siblings().size());
  addDevice(*device);
  process().firstDevice = &*device;
  std::atexit(endProcess);
  return device->info();
}

Device &mgpu::currentDevice() {
  if (!process().firstDevice)
    checkAfterPending(
        openMgpuDevice(checkAfterPending(DeviceOptions::fromEnvironment())));
  Device &device = chosenDevice ? *chosenDevice : *process().firstDevice;
  if (device.isForked())
    check(device.checkHealth());
  return device;
}

std::vector<DeviceInfo> hsaco::mgpuDevices() {
  return currentDevice().siblings();
}

void mgpu::setCurrentDevice(int32_t index) {
  currentDevice();
  size_t count = process().slots.size();
  if (index < 0 || size_t(index) >= count)
    checkAfterPending(makeError("cannot select device {0}: there {1} {2}, "
                                "numbered from 0",
                                index, count == 1 ? "is" : "are", count));
  Slot &slot = process().slots[index];
  if (!slot.device) {
    DeviceOptions options = process().options;
    options.index = index;
    Device &device = checkAfterPending(Device::open(options));
    std::lock_guard guard(process().mutex);
    addDevice(device);
  }
  chosenDevice = slot.device;
}

void hsaco::finishMgpu() {
  if (Device *first = process().firstDevice;
      first && !first->isForked() && !process().hasEnded) {
    Error errors = Error::success();
    for (Slot &slot : process().slots)
      if (Device *device = slot.device)
        errors = joinErrors(std::move(errors), device->synchronize());
    check(std::move(errors));
  }
  std::fflush(stdout);
}

void *mgpu::createStream() {
  return reinterpret_cast<void *>(process().lastStreamHandle += 16);
}

void mgpu::destroyStream(void *handle) {
  currentDevice();
  std::lock_guard guard(process().mutex);
  process().streams.erase(handle);
}

/// The stream with this handle, on `device` if it is new. Needs the lock.
static std::shared_ptr<Stream> &entryFor(void *handle, Device &device) {
  auto &streams = process().streams;
  if (auto found = streams.find(handle); found != streams.end())
    return found->second;
  if (streams.size() > process().streamsAfterSweep * 2 + 64) {
    for (auto &[other, stream] : make_early_inc_range(streams))
      if (stream.use_count() == 1 && stream->isLikeNew())
        streams.erase(other);
    process().streamsAfterSweep = streams.size();
  }
  return streams[handle] = std::make_shared<Stream>(device);
}

std::shared_ptr<Stream> mgpu::streamForWork(void *handle) {
  Device &device = currentDevice();
  std::lock_guard guard(process().mutex);
  if (!handle) {
    Slot &slot = process().slots[device.info().index];
    if (Slot *last = std::exchange(process().lastDefault, &slot);
        last && last != &slot)
      check(slot.defaultStream->wait(*last->defaultStream));
    return slot.defaultStream;
  }
  std::shared_ptr<Stream> &stream = entryFor(handle, device);
  if (&stream->device() != &device) {
    auto moved = std::make_shared<Stream>(device);
    check(moved->wait(*stream));
    stream = std::move(moved);
  }
  return stream;
}

std::shared_ptr<Stream> mgpu::findStream(void *handle) {
  Device &device = currentDevice();
  std::lock_guard guard(process().mutex);
  if (handle)
    return entryFor(handle, device);
  Slot *last = process().lastDefault;
  return (last ? *last : process().slots[device.info().index]).defaultStream;
}

static Error cannotLoad(Error reason) {
  return makeError("cannot load a GPU module: {0}",
                   toString(std::move(reason)));
}

Binary *mgpu::loadBinary(const void *image, uint64_t size) {
  Device &device = currentDevice();
  auto *binary =
      new Binary{"", std::vector<Binary::OnDevice>(process().slots.size())};
  Binary::OnDevice &own = binary->devices[device.info().index];
  Error error = Module::load(device, image, size).moveInto(own.module);
  if (binary->devices.size() > 1 && image) {
    // It may be meant for another device, so that is known only at a launch.
    consumeError(std::move(error));
    error = size ? Error::success() : measureImageAt(image).moveInto(size);
    binary->image.assign(static_cast<const char *>(image), size);
  }
  if (error)
    checkAfterPending(cannotLoad(std::move(error)));
  std::lock_guard guard(process().mutex);
  process().binaries.insert(binary);
  return binary;
}

void mgpu::unloadBinary(Binary *binary) {
  if (Device *first = process().firstDevice; !first || first->isForked())
    return;
  std::unique_lock guard(process().mutex);
  if (!process().binaries.remove(binary))
    return;
  guard.unlock();
  unload(binary);
}

const LoadedKernel &mgpu::findKernel(Binary *binary, const char *name) {
  if (!binary || process().hasEnded)
    checkAfterPending(makeError(
        "cannot launch kernel '{0}': its module is not loaded", name));
  Device &device = currentDevice();
  Binary::OnDevice &own = binary->devices[device.info().index];
  auto &recent = own.recent[hash_value(name) % own.recent.size()];
  if (const LoadedKernel *kernel = recent;
      kernel && kernel->kernel->name == name)
    return *kernel;
  std::call_once(own.loaded, [&] {
    if (!own.module)
      if (Error error =
              Module::load(device, binary->image.data(), binary->image.size())
                  .moveInto(own.module))
        checkAfterPending(cannotLoad(std::move(error)));
  });
  return *(recent = &checkAfterPending(own.module->findKernel(name)));
}
