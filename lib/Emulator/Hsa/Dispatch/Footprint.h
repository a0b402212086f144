// The bytes of global memory that one dispatch has used.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_FOOTPRINT_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_FOOTPRINT_H

#include "hsaco/hsa_ext_hsaco.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace hsaco::emulator::hsa {

/// Exact to the byte. Safe to call from many threads.
class Footprint {
public:
  Footprint();

  void add(uint64_t address, uint64_t size, hsaco_emulator_access_kind kind);
  /// In no order, once every `add` has returned.
  std::vector<hsaco_emulator_access> accesses();

private:
  static constexpr uint64_t pageBytes = 16384;
  /// A bit for each byte.
  using Page = std::array<std::atomic<uint64_t>, pageBytes / 64>;

  /// `key` is the page's address plus the kind of access.
  Page &pageOf(uint64_t key);

  /// Tells this from an earlier footprint at the same address.
  const uint64_t serial;
  std::mutex mutex;
  llvm::DenseMap<uint64_t, std::unique_ptr<Page>> pages;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_FOOTPRINT_H
