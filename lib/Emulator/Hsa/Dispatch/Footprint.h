// The bytes of global memory that one dispatch has used.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_FOOTPRINT_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_FOOTPRINT_H

#include "hsaco/hsa_ext_hsaco.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

#include <mutex>
#include <vector>

namespace hsaco::emulator::hsa {

/// Exact to the byte. Safe to call from many threads.
class Footprint {
public:
  void add(uint64_t address, uint64_t size, hsaco_emulator_access_kind kind);
  /// In no order.
  std::vector<hsaco_emulator_access> accesses();

private:
  /// Threads mostly work on different pages, so they seldom share a lock.
  struct alignas(64) Shard {
    std::mutex mutex;
    /// By the page's address plus the kind of access.
    llvm::DenseMap<uint64_t, llvm::BitVector> pages;
  };
  Shard shards[16];
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_FOOTPRINT_H
