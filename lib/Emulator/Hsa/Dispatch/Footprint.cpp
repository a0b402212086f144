// Keeps a bit for each byte of the pages that a dispatch touches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Footprint.h"

#include "Memory/Memory.h"

namespace hsaco::emulator::hsa {

void Footprint::add(uint64_t address, uint64_t size,
                    hsaco_emulator_access_kind kind) {
  while (size) {
    uint64_t offset = address % pageSize,
             length = std::min(size, pageSize - offset);
    Shard &shard = shards[address / pageSize % std::size(shards)];
    std::lock_guard guard(shard.mutex);
    shard.pages.try_emplace(address - offset + kind, pageSize)
        .first->second.set(offset, offset + length);
    address += length;
    size -= length;
  }
}

std::vector<hsaco_emulator_access> Footprint::accesses() {
  std::vector<hsaco_emulator_access> runs;
  for (Shard &shard : shards) {
    std::lock_guard guard(shard.mutex);
    for (const auto &[key, bytes] : shard.pages) {
      auto kind = hsaco_emulator_access_kind(key % pageSize);
      for (int start = bytes.find_first(), end = 0; start >= 0;
           start = bytes.find_first_in(end, pageSize)) {
        end = bytes.find_first_unset_in(start, pageSize);
        if (end < 0)
          end = pageSize;
        runs.push_back({key - kind + start, uint64_t(end - start), kind});
      }
    }
  }
  return runs;
}

} // namespace hsaco::emulator::hsa
