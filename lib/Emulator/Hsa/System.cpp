// Starts and ends the emulator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "System.h"

#include "Reports/Report.h"

using namespace hsaco::emulator::hsa;

static std::mutex lifetimeMutex;
static unsigned references = 0;
/// Not destroyed at exit, when a client's threads may still be using it.
static std::atomic<System *> theSystem{nullptr};

System *hsaco::emulator::hsa::currentSystem() { return theSystem; }

System::System(Options options, std::unique_ptr<Memory> addressSpace)
    : options(options), memory(std::move(addressSpace)) {
  reportHostFaults(memory.get());
  monitor.start();
}

System::~System() {
  monitor.stop();
  reportHostFaults(nullptr);
}

void System::printStatistics() {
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

hsa_status_t hsa_init() {
  std::lock_guard guard(lifetimeMutex);
  if (references == INT32_MAX)
    return HSA_STATUS_ERROR_REFCOUNT_OVERFLOW;
  if (references == 0) {
    llvm::Expected<Options> options = Options::fromEnvironment();
    if (!options)
      return report(
          {HSA_STATUS_ERROR_INVALID_ARGUMENT, toString(options.takeError())});
    std::unique_ptr<Memory> memory = Memory::create();
    if (!memory)
      return report({HSA_STATUS_ERROR_OUT_OF_RESOURCES,
                     "the emulator cannot reserve address space"});
    theSystem = new System(*options, std::move(memory));
  }
  ++references;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down() {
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
