// Starts and ends the emulator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "System.h"
#include "Reports/ProfileReport.h"

#include "Reports/Report.h"

#include <pthread.h>

using namespace hsaco::emulator::hsa;

static std::mutex lifetimeMutex;
static unsigned references = 0;
/// Not destroyed at exit, when a client's threads may still be using it.
static std::atomic<System *> theSystem{nullptr};
static bool isForked = false;

constexpr char forkMessage[] = "the emulator was running when this process was "
                               "forked, and HSA does not survive a fork";

System *hsaco::emulator::hsa::currentSystem() { return theSystem; }

System &hsaco::emulator::hsa::requireSystem() {
  if (System *system = theSystem)
    return *system;
  report({HSA_STATUS_ERROR_NOT_INITIALIZED,
          isForked ? forkMessage : "a queue was used after hsa_shut_down"});
  std::abort();
}

bool hsaco::emulator::hsa::isGpu(hsa_agent_t agent) {
  System *system = theSystem;
  return system && agent.handle - gpuAgent(0).handle < system->gpuCount();
}

System::System(Options options, std::unique_ptr<Memory> addressSpace)
    : options(options), memory(std::move(addressSpace)) {
  if (options.catchesHostFaults)
    reportHostFaults(memory.get());
  monitor.start();
}

System::~System() {
  shuffler.stop();
  monitor.stop();
  reportHostFaults(nullptr);
}

void System::printStatistics() {
  if (options.profile)
    reportProfile(*options.profile, /*isFinal=*/true);
  if (!options.statistics)
    return;
  std::lock_guard guard(executables.mutex);
  for (auto &[handle, executable] : executables.executables)
    hsa::printStatistics(executable);
}

/// For a client that exits without hsa_shut_down.
__attribute__((destructor)) static void finishOutput() {
  showProgress("");
  if (System *system = theSystem)
    system->printStatistics();
}

hsa_status_t hsa_init() { return startSystem({}); }

hsa_status_t hsaco::emulator::hsa::startSystem(const Settings &overrides) {
  // The child of a fork has none of the threads, and may find any lock held.
  [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] {
    isForked |= theSystem.exchange(nullptr) != nullptr;
  });
  if (isForked)
    return report({HSA_STATUS_ERROR_NOT_INITIALIZED, forkMessage});
  std::lock_guard guard(lifetimeMutex);
  if (references == INT32_MAX)
    return HSA_STATUS_ERROR_REFCOUNT_OVERFLOW;
  if (references == 0) {
    llvm::Expected<Options> options = Options::read(overrides);
    if (!options)
      return report(
          {HSA_STATUS_ERROR_INVALID_ARGUMENT, toString(options.takeError())});
    std::unique_ptr<Memory> memory = Memory::create(options->deviceBytes);
    if (!memory)
      return report({HSA_STATUS_ERROR_OUT_OF_RESOURCES,
                     "the emulator cannot reserve address space"});
    theSystem = new System(*options, std::move(memory));
  }
  ++references;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down() {
  if (isForked)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::lock_guard guard(lifetimeMutex);
  HSACO_REQUIRE_SYSTEM();
  if (--references)
    return HSA_STATUS_SUCCESS;
  system->printStatistics();
  theSystem = nullptr;
  // A callback that calls exit() can get here, and a thread cannot join itself.
  if (!isEmulatorThread())
    delete system;
  return HSA_STATUS_SUCCESS;
}
