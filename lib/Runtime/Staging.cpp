// Keeps staging buffers for reuse, as pinning memory is slow.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Staging.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;

static constexpr uint64_t maxSpareBytes = 8 * StagingPool::pieceBytes;

Expected<std::shared_ptr<char>> StagingPool::take(const Agent &agent,
                                                  uint64_t size) {
  if (size <= pieceBytes)
    size = std::max<uint64_t>(PowerOf2Ceil(size), 4096);
  void *buffer = nullptr;
  if (std::lock_guard guard(mutex); auto entry = spare.extract(size)) {
    spareBytes -= size;
    buffer = entry.mapped();
  }
  if (!buffer)
    if (Error error =
            agent.allocate(Pool::Shared, size, memory.gpus).moveInto(buffer))
      return error;
  takenBytes += size;
  auto giveBack = [this, &agent, size](char *bytes) {
    takenBytes -= size;
    std::lock_guard guard(mutex);
    if (size > pieceBytes || spareBytes + size > maxSpareBytes)
      return consumeError(agent.free(bytes));
    spareBytes += size;
    spare.emplace(size, bytes);
  };
  return std::shared_ptr<char>(static_cast<char *>(buffer), giveBack);
}

void StagingPool::clear(const Agent &agent) {
  std::lock_guard guard(mutex);
  for (auto [size, bytes] : std::exchange(spare, {}))
    consumeError(agent.free(bytes));
  spareBytes = 0;
}
