// The HSA functions that copy and fill memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/Report.h"
#include "System.h"

using namespace llvm;
using namespace hsaco::emulator::hsa;

namespace {

/// One end of a copy.
struct Side {
  uint64_t address;
  /// The distances of rows and of slices.
  uint64_t pitch = 0, slice = 0;
};

struct Copy {
  Side destination, source;
  /// The bytes of one row.
  uint64_t size;
  /// The GPU that does the work. With none the CPU does, and so any host memory
  /// will do.
  GpuSet engine = 0;
  uint64_t rows = 1, slices = 1;

  Expected<uint8_t *> resolve(const Memory &memory, Side side,
                              bool isWrite) const {
    uint64_t extent = SaturatingMultiplyAdd(
        rows - 1, side.pitch,
        SaturatingMultiplyAdd(slices - 1, side.slice, size));
    if (!engine) {
      std::optional<Allocation> allocation = memory.allocationAt(side.address);
      if (!memory.isReserved(side.address) ||
          (allocation && allocation->hasHostAddress() &&
           allocation->holds(side.address, extent)))
        return pointerTo<uint8_t>(side.address);
    }
    return memory.translate(side.address, extent, isWrite, engine);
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
    for (uint64_t z = 0; z < slices && !onlyCheck; ++z)
      for (uint64_t y = 0; y < rows; ++y)
        std::memmove(to + z * destination.slice + y * destination.pitch,
                     from + z * source.slice + y * source.pitch, size);
    return HSA_STATUS_SUCCESS;
  }
};

} // namespace

/// ROCr pins the host's side of a copy to or from a GPU for the while.
static hsa_status_t checkPinnable(Memory &memory, const void *host,
                                  const void *other, uint64_t size) {
  std::optional<Allocation> peer = memory.allocationAt(addressOf(other));
  if (memory.isReserved(addressOf(host)) || !peer ||
      peer->kind != MemoryKind::Device)
    return HSA_STATUS_SUCCESS;
  if (Memory::isReadOnly(host, size))
    return report({HSA_STATUS_ERROR,
                   "cannot copy from read-only host memory: without SVM, the "
                   "driver pins it as writable"});
  if (memory.hasUnequalLock(host, size))
    return report({HSA_STATUS_ERROR,
                   "cannot copy a part of locked host memory by its host "
                   "address: without SVM, the driver would keep it pinned"});
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void *destination, const void *source,
                             size_t size) {
  HSACO_REQUIRE_SYSTEM();
  if (!destination || !source)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (size == 0)
    return HSA_STATUS_SUCCESS;
  if (system->options.isStrict)
    for (auto [host, other] :
         {std::pair<const void *, const void *>{source, destination},
          {destination, source}})
      if (hsa_status_t status =
              checkPinnable(*system->memory, host, other, size))
        return status;
  return Copy{{addressOf(destination)}, {addressOf(source)}, size}.run(
      *system->memory);
}

static hsa_status_t submit(System *system, const Copy &copy,
                           uint32_t dependencyCount,
                           const hsa_signal_t *dependencyList,
                           hsa_signal_t completion) {
  if (!dependencyList != !dependencyCount)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  SmallVector<hsa_signal_t> dependencies(
      ArrayRef(dependencyList, dependencyCount));
  auto isValid = [system](hsa_signal_t signal) {
    return system->signals.isValid(signal);
  };
  if (!isValid(completion) || !all_of(dependencies, isValid))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  // ROCr leaves the signal alone, too.
  if (!copy.size || !copy.rows || !copy.slices)
    return HSA_STATUS_SUCCESS;
  if (hsa_status_t status = copy.run(*system->memory, /*onlyCheck=*/true))
    return status;

  auto attempt = [=]() mutable {
    erase_if(dependencies,
             [](hsa_signal_t signal) { return loadSignal(signal) == 0; });
    if (!dependencies.empty()) {
      if (isAwaited(completion))
        for_each(dependencies, markAwaited);
      return false;
    }
    {
      std::lock_guard guard(system->copyMutex);
      std::lock_guard reading(system->copyReader);
      signalOf(completion).start_ts = timestampOf(Clock::now());
      // A buffer may have been freed meanwhile. A negative value means failure.
      if (copy.run(*system->memory) != HSA_STATUS_SUCCESS)
        hsa_signal_silent_store_relaxed(completion, 0);
      signalOf(completion).end_ts = timestampOf(Clock::now());
    }
    completeSignal(completion);
    return true;
  };
  if (!system->options.isStrict)
    system->copies.add(attempt);
  else
    system->shuffler.hold([=]() mutable {
      if (!attempt())
        system->copies.add(attempt);
    });
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(
    void *destination, hsa_agent_t destinationAgent, const void *source,
    hsa_agent_t sourceAgent, size_t size, uint32_t dependencyCount,
    const hsa_signal_t *dependencies, hsa_signal_t completion) {
  HSACO_REQUIRE_SYSTEM();
  if (!destination || !source)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isAgent(destinationAgent) || !isAgent(sourceAgent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  Copy copy{{addressOf(destination)}, {addressOf(source)}, size};
  if (hsa_agent_t agent = isGpu(sourceAgent) ? sourceAgent : destinationAgent;
      isGpu(agent))
    copy.engine = onlyGpu(gpuOf(agent));
  return submit(system, copy, dependencyCount, dependencies, completion);
}

hsa_status_t hsa_amd_memory_async_copy_rect(
    const hsa_pitched_ptr_t *destination, const hsa_dim3_t *destinationOffset,
    const hsa_pitched_ptr_t *source, const hsa_dim3_t *sourceOffset,
    const hsa_dim3_t *range, hsa_agent_t agent,
    hsa_amd_copy_direction_t direction, uint32_t dependencyCount,
    const hsa_signal_t *dependencies, hsa_signal_t completion) {
  HSACO_REQUIRE_SYSTEM();
  if (!destination || !destinationOffset || !source || !sourceOffset ||
      !range || direction == hsaHostToHost)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!isGpu(agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  auto sideOf = [&](const hsa_pitched_ptr_t &memory,
                    const hsa_dim3_t &offset) -> std::optional<Side> {
    if ((addressOf(memory.base) | memory.pitch | memory.slice) % 4 ||
        uint64_t(offset.x) + range->x > memory.pitch ||
        (range->z > 1 && !memory.slice))
      return std::nullopt;
    return Side{addressOf(memory.base) + offset.x + offset.y * memory.pitch +
                    offset.z * memory.slice,
                memory.pitch, memory.slice};
  };
  std::optional<Side> to = sideOf(*destination, *destinationOffset),
                      from = sideOf(*source, *sourceOffset);
  if (!to || !from)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return submit(
      system, {*to, *from, range->x, onlyGpu(gpuOf(agent)), range->y, range->z},
      dependencyCount, dependencies, completion);
}

// Only newer headers declare these two, with types that older ones lack, so
// they get their names from the linker. An engine is one bit of a mask.
extern "C" hsa_status_t
copyEngineStatus(hsa_agent_t, hsa_agent_t,
                 uint32_t *) __asm__("hsa_amd_memory_copy_engine_status");
extern "C" hsa_status_t
copyOnEngine(void *, hsa_agent_t, const void *, hsa_agent_t, size_t, uint32_t,
             const hsa_signal_t *, hsa_signal_t, uint32_t,
             bool) __asm__("hsa_amd_memory_async_copy_on_engine");

hsa_status_t copyEngineStatus(hsa_agent_t destination, hsa_agent_t source,
                              uint32_t *freeEngines) {
  HSACO_REQUIRE_SYSTEM();
  if (!isAgent(destination) || !isAgent(source) ||
      (!isGpu(destination) && !isGpu(source)))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  return freeEngines ? answer<uint32_t>(freeEngines, 0b11)
                     : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t copyOnEngine(void *destination, hsa_agent_t destinationAgent,
                          const void *source, hsa_agent_t sourceAgent,
                          size_t size, uint32_t dependencyCount,
                          const hsa_signal_t *dependencies,
                          hsa_signal_t completion, uint32_t engine, bool) {
  if (engine != 0b01 && engine != 0b10)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return hsa_amd_memory_async_copy(destination, destinationAgent, source,
                                   sourceAgent, size, dependencyCount,
                                   dependencies, completion);
}

// Every copy is timed.
hsa_status_t hsa_amd_profiling_async_copy_enable(bool) {
  HSACO_REQUIRE_SYSTEM();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(
    hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t *time) {
  HSACO_REQUIRE_SYSTEM();
  if (!time)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!system->signals.isValid(signal))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  *time = {signalOf(signal).start_ts, signalOf(signal).end_ts};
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
  Copy range{{address}, {}, size, memory.isReserved(address) ? 0 : allGpus};
  Expected<uint8_t *> bytes =
      range.resolve(memory, {address}, /*isWrite=*/true);
  if (!bytes)
    return report({HSA_STATUS_ERROR_INVALID_ALLOCATION,
                   "cannot fill: " + toString(bytes.takeError())});
  fillWords(*bytes, value, count);
  return HSA_STATUS_SUCCESS;
}
