// Allocates the slabs and large blocks of ockl's allocator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DeviceHeap.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;

Error DeviceHeap::createState() {
  // It starts as zeros.
  constexpr uint64_t stateBytes = 128 * 1024;
  Expected<void *> memory = agent.allocate(Pool::Device, stateBytes);
  if (!memory)
    return memory.takeError();
  if (Error error = agent.hsa.check(
          agent.hsa.hsa_amd_memory_fill(*memory, 0, stateBytes / 4),
          "clear the device heap"))
    return joinErrors(std::move(error), agent.free(*memory));
  allocatorState = *memory;
  return Error::success();
}

void DeviceHeap::clear() {
  std::lock_guard guard(mutex);
  for (auto [address, memory] : std::exchange(allocations, {}))
    consumeError(agent.free(memory));
  if (void *memory = std::exchange(allocatorState, nullptr))
    consumeError(agent.free(memory));
}

uint64_t DeviceHeap::allocate(uint64_t size) {
  // ockl tells a slab and a large block by the alignment of an address.
  constexpr uint64_t slabBytes = 2 << 20;
  uint64_t alignment = size == slabBytes ? slabBytes : 4096;
  for (uint64_t slack : {uint64_t(0), alignment}) {
    if (!size || size + slack < size)
      break;
    std::optional<void *> memory =
        expectedToOptional(agent.allocate(Pool::Device, size + slack));
    if (!memory)
      break;
    uint64_t start = reinterpret_cast<uintptr_t>(*memory);
    uint64_t address = alignTo(start, alignment);
    if (address - start <= slack) {
      std::lock_guard guard(mutex);
      allocations[address] = *memory;
      return address;
    }
    consumeError(agent.free(*memory));
  }
  return 0;
}

Error DeviceHeap::free(uint64_t address) {
  std::lock_guard guard(mutex);
  auto allocation = allocations.extract(address);
  if (!allocation)
    return makeError("it freed {0:x}, which it had not allocated or had freed "
                     "before",
                     address);
  return agent.free(allocation.mapped());
}
