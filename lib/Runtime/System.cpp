// Starts and ends the HSA library, and hooks into the process for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SystemState.h"
#include "hsaco/Runtime/Mgpu.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <pthread.h>

using namespace llvm;
using namespace hsaco;

namespace {
/// Never destroyed: programs use the device from their global destructors.
struct Process {
  std::recursive_mutex lifetimeMutex;
  std::shared_ptr<SystemState> system;
  /// The libraries that have an exit handler.
  std::set<void *> libraries;
  /// HSA's event handlers cannot be removed, so ours finds its system here.
  std::mutex eventMutex;
  SystemState *eventTarget = nullptr;
};
} // namespace

static Process &process() {
  static Process *instance = [] {
    pthread_atfork([] { process().lifetimeMutex.lock(); },
                   [] { process().lifetimeMutex.unlock(); },
                   [] {
                     // The child's thread does not own the parent's lock.
                     new (&process().lifetimeMutex) std::recursive_mutex;
                     if (process().system)
                       process().system->isForked = true;
                   });
    return new Process;
  }();
  return *instance;
}

std::recursive_mutex &SystemState::lifetimeMutex() {
  return process().lifetimeMutex;
}

static std::string noteOn(const Selection &selection) {
  if (selection.whyNoGpu.empty())
    return "";
  StringRef chip = selection.agents.front().info.target.chip->name;
  if (!selection.hasUnusableGpu)
    return formatv("no AMD GPU found, so this runs on the {0} emulator", chip);
  return formatv(
      "the AMD GPU cannot be used, so this runs on the {0} emulator: "
      "{1}",
      chip, selection.whyNoGpu);
}

SystemState::SystemState(Selection chosen, bool checks)
    : selection(std::move(chosen)), hsa(selection.agents.front().hsa),
      note(noteOn(selection)),
      hazards(checks && hsa.isEmulator() ? new HazardChecker : nullptr),
      memory(selection.agents), openDevices(selection.agents.size()) {
  for (const Agent &agent : selection.agents)
    devices.emplace_back(agent, hazards.get());
}

// The devices' markers go back to the scheduler's pool.
SystemState::~SystemState() { devices.clear(); }

Error SystemState::checkNotForked() const {
  if (!isForked)
    return Error::success();
  return makeError("this process is a fork of one that had a device open, and "
                   "HSA does not survive a fork; close all devices before it, "
                   "open the first after it, or start the child with exec");
}

/// Page faults bypass a queue's callback, and ROCr aborts unless a handler
/// takes them. Those of another client stay its own.
static hsa_status_t onSystemEvent(const hsa_amd_event_t *event, void *) {
  std::lock_guard guard(process().eventMutex);
  if (!process().eventTarget)
    return HSA_STATUS_ERROR;
  // Every kind of event starts with its agent.
  const hsa_amd_gpu_memory_fault_info_t &fault = event->memory_fault;
  for (DeviceState &device : process().eventTarget->devices) {
    if (device.agent.handle.handle != fault.agent.handle ||
        !device.mayHaveFaulted())
      continue;
    if (event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT)
      device.failKernel(nullptr, formatv("memory fault in the page at {0:x}",
                                         fault.virtual_address));
    else
      device.failKernel(nullptr, "the GPU reported a hardware error");
    return HSA_STATUS_SUCCESS;
  }
  return HSA_STATUS_ERROR;
}

static void sendEventsTo(SystemState *system) {
  std::lock_guard guard(process().eventMutex);
  process().eventTarget = system;
}

static void stopListeners() {
  std::lock_guard guard(process().lifetimeMutex);
  SystemState *system = process().system.get();
  if (!system || system->isForked)
    return;
  std::lock_guard schedulerGuard(system->scheduler.mutex);
  for (DeviceState &device : system->devices)
    for (std::unique_ptr<HostcallListener> &listener : device.listeners)
      if (listener)
        listener->stop();
}

static Error checkSuits(const SystemState &system,
                        const DeviceOptions &options) {
  if (Error error = system.checkNotForked())
    return error;
  ArrayRef<Agent> agents = system.selection.agents;
  bool isEmulator = system.hsa.isEmulator();
  // The options that led to this library never rule it out.
  bool isRuledOut = options.hsaLibrary.empty() &&
                    options.choice == (isEmulator ? DeviceChoice::Gpu
                                                  : DeviceChoice::Emulator) &&
                    options.choice != system.selection.choice;
  if (isEmulator) {
    Expected<std::vector<TargetId>> wanted =
        parseChipList(options.emulatedChip);
    if (!wanted)
      return wanted.takeError();
    auto isThere = [&](const TargetId &target) {
      return any_of(agents, [&](const Agent &agent) {
        return target.runsOn(agent.info.target);
      });
    };
    isRuledOut |= options.emulatedChip != system.selection.emulatedChip &&
                  !all_of(*wanted, isThere);
  }
  const DeviceInfo &open = agents.front().info;
  if (isRuledOut)
    return makeError("this process has already opened '{0}' ({1}); close its "
                     "devices first",
                     open.name, open.target.str());
  if (isEmulator && options.check && !system.hazards)
    return makeError("the emulator is already running without its checks; "
                     "close its devices first");
  return Error::success();
}

System::System(std::shared_ptr<SystemState> opened)
    : state(std::move(opened)), reason(state->selection.whyNoGpu) {
  ++state->users;
  for (const Agent &agent : state->selection.agents)
    infos.push_back(agent.info);
}

Expected<System> System::open(const DeviceOptions &options) {
  std::lock_guard guard(process().lifetimeMutex);
  std::shared_ptr<SystemState> &system = process().system;
  if (system) {
    if (Error error = checkSuits(*system, options))
      return error;
    return System(system);
  }
  Expected<Selection> selection = selectAgents(options);
  if (!selection)
    return selection.takeError();
  system = std::make_shared<SystemState>(std::move(*selection), options.check);
  sendEventsTo(system.get());
  // Old ROCr takes one handler only. If another client has it, faults go there.
  system->hsa.hsa_amd_register_system_event_handler(onSystemEvent, nullptr);
  // Registered after hsa_init, this runs before the library's destructors.
  if (process().libraries.insert(system->hsa.handle).second)
    std::atexit(stopListeners);
  return System(system);
}

void System::close() {
  std::shared_ptr<SystemState> system = std::move(state);
  if (!system || system->isForked)
    return;
  std::lock_guard guard(process().lifetimeMutex);
  if (--system->users)
    return;
  sendEventsTo(nullptr);
  system->scheduler.shutDown();
  system->staging.clear(system->selection.agents.front());
  system->memory.unregisterAll();
  system->hsa.hsa_shut_down();
  process().system = nullptr;
}

Error hsaco::listDevices(const DeviceOptions &options, raw_ostream &out) {
  Expected<System> system = System::open(options);
  if (!system)
    return system.takeError();
  for (const DeviceInfo &device : system->devices())
    out << formatv(
        "device {0}: {1}{2}\n  target: {3}\n", device.index, device.name,
        device.index == options.index.value_or(0) ? " (selected)" : "",
        device.target.str());
  const DeviceInfo &first = system->devices().front();
  out << "HSA library: " << first.hsaLibrary << "\n";
  if (first.isEmulator)
    out << "no GPU is used: "
        << (system->whyNoGpu().empty() ? "the emulator was asked for"
                                       : system->whyNoGpu())
        << "\n";
  return Error::success();
}
