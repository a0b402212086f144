// Pinned host buffers that copies pass through.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_STAGING_H
#define HSACO_LIB_RUNTIME_STAGING_H

#include "Memory.h"

#include <atomic>

namespace hsaco {

/// Safe to call from many threads.
class StagingPool {
public:
  /// Longer copies are cut into pieces of this size.
  static constexpr uint64_t pieceBytes = 2 << 20;

  explicit StagingPool(const Memory &memory) : memory(memory) {}

  /// At least `size` bytes that all GPUs may access.
  llvm::Expected<std::shared_ptr<char>> take(const Agent &agent, uint64_t size);
  /// Whether so much is taken that further copies should wait.
  bool isFull() const { return takenBytes >= 32 * pieceBytes; }
  /// Frees the buffers that are not taken.
  void clear(const Agent &agent);

private:
  const Memory &memory;
  std::atomic<uint64_t> takenBytes = 0;
  std::mutex mutex;
  /// By size, which is a power of two.
  std::multimap<uint64_t, char *> spare;
  uint64_t spareBytes = 0;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_STAGING_H
