// Opens and closes a device, and does the work of its default stream.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Device.h"
#include "Transfer.h"
#include "hsaco/Runtime/Module.h"
#include "hsaco/Runtime/Stream.h"
#include "hsaco/Target/Error.h"

#include <cstdio>

using namespace llvm;
using namespace hsaco;

/// An allocation first waits while more than this is still to be freed.
static constexpr uint64_t maxPendingFreeBytes = 256 << 20;

static Expected<unsigned> chooseIndex(const SystemState &system,
                                      const DeviceOptions &options) {
  ArrayRef<Agent> agents = system.selection.agents;
  if (options.index && *options.index >= agents.size())
    return makeError("there is no device {0}: {1} has {2}, numbered from 0",
                     *options.index, system.hsa.path, agents.size());
  if (options.index || !system.hsa.isEmulator())
    return options.index.value_or(0);
  std::vector<TargetId> chips = cantFail(parseChipList(options.emulatedChip));
  for (const Agent &agent : agents)
    if (chips.size() != 1 || chips.front().runsOn(agent.info.target))
      return agent.info.index;
  return makeError("the emulator is already running in this process, as {0} "
                   "and not {1}",
                   agents.front().info.target.str(), options.emulatedChip);
}

Device::Device(System opened, DeviceState &state)
    : user(std::move(opened)), system(user.state), state(state) {}

Expected<Device &> Device::open(const DeviceOptions &options) {
  std::lock_guard guard(SystemState::lifetimeMutex());
  Expected<System> user = System::open(options);
  if (!user)
    return user.takeError();
  SystemState &system = *user->state;
  Expected<unsigned> index = chooseIndex(system, options);
  if (!index)
    return index.takeError();
  std::shared_ptr<Device> &device = system.openDevices[*index];
  if (device) {
    ++device->openCount;
    return *device;
  }
  DeviceState &state = system.devices[*index];
  if (Error error = system.scheduler.start(state, options))
    return error;
  if (!options.isQuiet && !system.note.empty() &&
      all_of(system.openDevices, std::logical_not()))
    std::fprintf(stderr, "note: %s\n", system.note.c_str());
  device.reset(new Device(std::move(*user), state));
  return *device;
}

void Device::close() {
  if (isForked())
    return;
  std::shared_ptr<Device> self = shared_from_this();
  std::lock_guard guard(SystemState::lifetimeMutex());
  if (openCount == 0 || --openCount)
    return;
  system->scheduler.reset(state);
  // Other devices may be using its memory.
  system->scheduler.drainAll();
  system->scheduler.completeFrees(0);
  system->memory.freeAllOf(state.agent);
  {
    std::lock_guard modulesGuard(modulesMutex);
    for (Module *module : std::exchange(modules, {}))
      module->destroyExecutables();
  }
  system->openDevices[info().index] = nullptr;
  user.close();
}

bool Device::isForked() const { return system->isForked; }

Error Device::checkOpen() const {
  if (Error error = system->checkNotForked())
    return error;
  return openCount ? Error::success() : makeError("the device is closed");
}

Error Device::reset() {
  if (Error error = checkOpen())
    return error;
  system->scheduler.reset(state);
  return Error::success();
}

const DeviceInfo &Device::info() const { return state.agent.info; }

const std::string &Device::note() const { return system->note; }

DeviceCounters Device::counters() const {
  if (isForked())
    return {};
  std::lock_guard guard(system->scheduler.mutex);
  return state.counters;
}

Error Device::beginProfile() {
  if (Error error = synchronize())
    return error;
  const HsaLibrary &hsa = state.agent.hsa;
  if (!hsa.isEmulator())
    return makeError("only the emulator can profile, and this is {0}",
                     info().name);
  if (hsa.hsaco_emulator_begin_profile())
    return makeError("cannot begin a profile while another is being taken");
  return Error::success();
}

Expected<std::string> Device::endProfile() {
  if (Error error = checkOpen())
    return error;
  Error error = synchronize();
  const HsaLibrary &hsa = state.agent.hsa;
  std::string json;
  auto keep = [](const char *text, void *json) {
    *static_cast<std::string *>(json) = text;
  };
  if (!hsa.isEmulator() || hsa.hsaco_emulator_end_profile(keep, &json))
    error =
        joinErrors(std::move(error), makeError("no profile has been begun"));
  if (error)
    return error;
  return json;
}

void Device::checkOnlyExplicitOrder() {
  std::lock_guard guard(system->scheduler.mutex);
  state.checksOnlyExplicitOrder = true;
}

Expected<void *> Device::allocate(uint64_t size, MemoryKind kind) {
  if (Error error = checkOpen())
    return error;
  Pool pool = kind == MemoryKind::HostShared ? Pool::Shared : Pool::Device;
  system->scheduler.completeFrees(maxPendingFreeBytes);
  if (std::optional<void *> address =
          expectedToOptional(system->memory.allocate(state.agent, pool, size)))
    return *address;
  system->scheduler.completeFrees(0);
  return system->memory.allocate(state.agent, pool, size);
}

Error Device::free(void *address, StringRef place) {
  if (Error error = checkOpen())
    return error;
  return system->scheduler.free(state, state.defaultStream, address, place,
                                /*blocks=*/true);
}

Error Device::copy(void *to, const void *from, uint64_t size, StringRef place) {
  if (Error error = checkOpen())
    return error;
  return Transfer(*system, state, state.defaultStream, place)
      .copyNow(to, from, size);
}

template <typename Value>
static Error fill(Device &device, void *to, Value value, uint64_t count) {
  if (Error error = Stream::defaultOf(device)->fill(
          to, {reinterpret_cast<const char *>(&value), sizeof(value)}, count))
    return error;
  return device.synchronize();
}

Error Device::fill16(void *to, uint16_t value, uint64_t count) {
  return fill(*this, to, value, count);
}

Error Device::fill32(void *to, uint32_t value, uint64_t count) {
  return fill(*this, to, value, count);
}

Error Device::registerHost(void *address, uint64_t size) {
  if (Error error = checkOpen())
    return error;
  Memory &memory = system->memory;
  Expected<bool> isDone =
      memory.registerHost(state.agent, address, size, /*isIdle=*/false);
  if (!isDone || *isDone)
    return isDone.takeError();
  return system->scheduler.whenIdle([&] {
    return memory.registerHost(state.agent, address, size, /*isIdle=*/true)
        .takeError();
  });
}

Error Device::unregisterHost(void *address) {
  if (Error error = checkOpen())
    return error;
  system->scheduler.drainAll();
  return system->memory.unregisterHost(address);
}

Expected<void *> Device::deviceAddress(void *pointer) const {
  if (Error error = checkOpen())
    return error;
  if (std::optional<uintptr_t> address = system->memory.exposeDeviceAddress(
          reinterpret_cast<uintptr_t>(pointer)))
    return reinterpret_cast<void *>(*address);
  return makeError("the host memory at {0} has no device address: it is not "
                   "registered",
                   pointer);
}

Error Device::checkReachable(const void *address, uint64_t size) const {
  if (Error error = checkOpen())
    return error;
  Expected<Place> place =
      system->memory.locate(address, size, state.agent, "buffer");
  if (!place || place->device || place->isForeign)
    return place.takeError();
  return makeError("the {0} bytes at {1} are neither allocated on a device nor "
                   "all registered",
                   size, address);
}

Error Device::launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments) {
  return launchOn(state.defaultStream, kernel, shape, arguments, "");
}

Error Device::launchOn(StreamState &stream, const LoadedKernel &kernel,
                       const LaunchShape &shape,
                       const LaunchArguments &arguments, StringRef place) {
  if (Error error = checkOpen())
    return error;
  if (kernel.device != this)
    return makeError("cannot launch kernel '{0}' on device {1}: its module was "
                     "loaded on another device",
                     kernel.kernel->name, info().index);
  return system->scheduler.launch(state, stream, kernel, shape, arguments,
                                  place);
}

Error Device::synchronize() {
  if (Error error = checkOpen())
    return error;
  return system->scheduler.finish(state);
}

Error Device::checkHealth() {
  if (Error error = checkOpen())
    return error;
  return system->scheduler.checkHealth(state);
}
