// The HSA functions that copy and fill memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/Report.h"
#include "System.h"

using namespace llvm;
using namespace hsaco::emulator::hsa;

namespace {

struct Copy {
  uint64_t destination, source, size;
  /// The CPU takes part, and so any host memory will do.
  bool allowsPageable;

  Expected<uint8_t *> resolve(const Memory &memory, uint64_t address,
                              bool isWrite) const {
    if (allowsPageable) {
      std::optional<Allocation> allocation = memory.allocationAt(address);
      if (!memory.isReserved(address) ||
          (allocation && allocation->hasHostAddress() &&
           allocation->holds(address, size)))
        return pointerTo<uint8_t>(address);
    }
    return memory.translate(address, size, isWrite);
  }

  /// Reports a bad range. Moves the bytes unless `onlyCheck`.
  hsa_status_t run(const Memory &memory, bool onlyCheck = false) const {
    uint8_t *to = nullptr, *from = nullptr;
    Error error = resolve(memory, source, /*isWrite=*/false).moveInto(from);
    if (!error)
      error = resolve(memory, destination, /*isWrite=*/true).moveInto(to);
    if (error)
      return report({HSA_STATUS_ERROR_INVALID_ARGUMENT,
                     "cannot copy: " + toString(std::move(error))});
    if (!onlyCheck)
      std::memmove(to, from, size);
    return HSA_STATUS_SUCCESS;
  }
};

} // namespace

hsa_status_t hsa_memory_copy(void *destination, const void *source,
                             size_t size) {
  HSACO_REQUIRE_SYSTEM();
  if (!destination || !source)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (size == 0)
    return HSA_STATUS_SUCCESS;
  return Copy{addressOf(destination), addressOf(source), size, true}.run(
      *system->memory);
}

hsa_status_t hsa_amd_memory_async_copy(
    void *destination, hsa_agent_t destinationAgent, const void *source,
    hsa_agent_t sourceAgent, size_t size, uint32_t dependencyCount,
    const hsa_signal_t *dependencyList, hsa_signal_t completion) {
  HSACO_REQUIRE_SYSTEM();
  if (!destination || !source || !dependencyList != !dependencyCount)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isAgent(destinationAgent) || !isAgent(sourceAgent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  SmallVector<hsa_signal_t> dependencies(
      ArrayRef(dependencyList, dependencyCount));
  auto isValid = [system](hsa_signal_t signal) {
    return system->signals.isValid(signal);
  };
  if (!isValid(completion) || !all_of(dependencies, isValid))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  // ROCr leaves the signal alone, too.
  if (size == 0)
    return HSA_STATUS_SUCCESS;
  Copy copy{addressOf(destination), addressOf(source), size,
            !isGpu(destinationAgent) && !isGpu(sourceAgent)};
  if (hsa_status_t status = copy.run(*system->memory, /*onlyCheck=*/true))
    return status;

  system->copies.add([=]() mutable {
    erase_if(dependencies,
             [](hsa_signal_t signal) { return loadSignal(signal) == 0; });
    if (!dependencies.empty())
      return false;
    std::unique_lock reading(system->copyReader);
    signalOf(completion).start_ts = timestampOf(Clock::now());
    // A buffer may have been freed meanwhile. A negative value means failure.
    if (copy.run(*system->memory) != HSA_STATUS_SUCCESS)
      hsa_signal_silent_store_relaxed(completion, 0);
    signalOf(completion).end_ts = timestampOf(Clock::now());
    reading.unlock();
    completeSignal(completion);
    return true;
  });
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void *pointer, uint32_t value, size_t count) {
  HSACO_REQUIRE_SYSTEM();
  uint64_t address = addressOf(pointer),
           size = SaturatingMultiply<uint64_t>(count, 4);
  if (!pointer || address % 4)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (count == 0)
    return HSA_STATUS_SUCCESS;
  const Memory &memory = *system->memory;
  if (!memory.isReserved(address))
    if (std::optional<Allocation> lock = memory.lockAt(address))
      address += lock->address - addressOf(lock->bytes);
  Copy range{address, 0, size, /*allowsPageable=*/memory.isReserved(address)};
  Expected<uint8_t *> bytes = range.resolve(memory, address, /*isWrite=*/true);
  if (!bytes)
    return report({HSA_STATUS_ERROR_INVALID_ALLOCATION,
                   "cannot fill: " + toString(bytes.takeError())});
  fillWords(*bytes, value, count);
  return HSA_STATUS_SUCCESS;
}
