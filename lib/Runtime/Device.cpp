// Puts an agent, its memory and its queue together, in program order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Device.h"
#include "DeviceSelection.h"
#include "Queue.h"
#include "hsaco/Target/Error.h"

using namespace llvm;
using namespace hsaco;

struct Device::State {
  State(Agent selected, const DeviceOptions &options)
      : agent(std::move(selected)), memory(agent),
        queue(agent, memory, options) {}

  Agent agent;
  Memory memory;
  Queue queue;
};

static Error checkSameDevice(const DeviceInfo &open,
                             const DeviceOptions &options) {
  bool isRuledOut =
      options.hsaLibrary.empty() &&
      options.choice ==
          (open.isEmulator ? DeviceChoice::Gpu : DeviceChoice::Emulator);
  if (open.isEmulator && !options.emulatedChip.empty()) {
    Expected<TargetId> wanted = TargetId::parse(options.emulatedChip);
    if (!wanted)
      return wanted.takeError();
    isRuledOut |= !wanted->runsOn(open.target);
  }
  if (!isRuledOut)
    return Error::success();
  return makeError("a process has one device, and this one has already opened "
                   "'{0}' ({1})",
                   open.name, open.target.str());
}

Expected<Device &> Device::open(const DeviceOptions &options) {
  static std::mutex mutex;
  static Device *device = nullptr;
  std::lock_guard guard(mutex);
  if (device) {
    if (Error error = checkSameDevice(device->info(), options))
      return error;
    return *device;
  }

  Expected<Agent> agent = selectAgent(options);
  if (!agent)
    return agent.takeError();
  auto state = std::make_unique<State>(std::move(*agent), options);
  if (Error error = state->queue.open())
    return error;
  device = new Device(*state.release());
  // Registered after hsa_init, this runs before the library's destructors.
  std::atexit([] { device->state.queue.stopListener(); });
  return *device;
}

const Agent &Device::agent() const { return state.agent; }

const DeviceInfo &Device::info() const { return state.agent.info; }

Expected<void *> Device::allocate(uint64_t size, MemoryKind kind) {
  return state.memory.allocate(
      kind == MemoryKind::HostShared ? Pool::Shared : Pool::Device, size);
}

Error Device::free(void *address) {
  if (Error error = synchronize())
    return error;
  return state.memory.free(address);
}

Error Device::copy(void *to, const void *from, uint64_t size) {
  if (Error error = synchronize())
    return error;
  return state.memory.copy(to, from, size);
}

Error Device::fill16(void *to, uint16_t value, uint64_t count) {
  if (Error error = synchronize())
    return error;
  return state.memory.fill(to, value, sizeof(value), count);
}

Error Device::fill32(void *to, uint32_t value, uint64_t count) {
  if (Error error = synchronize())
    return error;
  return state.memory.fill(to, value, sizeof(value), count);
}

Error Device::registerHost(void *address, uint64_t size) {
  return state.memory.registerHost(address, size);
}

Error Device::unregisterHost(void *address) {
  if (Error error = synchronize())
    return error;
  return state.memory.unregisterHost(address);
}

Expected<void *> Device::deviceAddress(void *pointer) const {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  if (std::optional<uintptr_t> translated = state.memory.toDevice(address))
    return reinterpret_cast<void *>(*translated);
  if (state.memory.isAllocated(address))
    return pointer;
  return makeError("the host memory at {0} has no device address: it is not "
                   "registered",
                   pointer);
}

Error Device::launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments) {
  return state.queue.launch(kernel, shape, arguments);
}

uint64_t Device::mark() const { return state.queue.launchCount(); }

Error Device::waitFor(uint64_t mark) { return state.queue.wait(mark); }
