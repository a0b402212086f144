// Keeps a bit for each byte of the pages that a dispatch touches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Footprint.h"

#include "llvm/Support/MathExtras.h"

namespace hsaco::emulator::hsa {

constexpr auto relaxed = std::memory_order_relaxed;

static std::atomic<uint64_t> lastSerial{0};

Footprint::Footprint() : serial(++lastSerial) {}

Footprint::Page &Footprint::pageOf(uint64_t key) {
  // A thread keeps to a few pages for long, and then takes no lock.
  struct Recent {
    uint64_t serial, key;
    Page *page;
  };
  static thread_local std::array<Recent, 256> recentPages;
  Recent &recent = recentPages[key * 0x9e3779b97f4a7c15 >> 56];
  if (recent.serial != serial || recent.key != key) {
    std::lock_guard guard(mutex);
    std::unique_ptr<Page> &page = pages[key];
    if (!page)
      page = std::make_unique<Page>();
    recent = {serial, key, page.get()};
  }
  return *recent.page;
}

void Footprint::add(uint64_t address, uint64_t size,
                    hsaco_emulator_access_kind kind) {
  Page *page = nullptr;
  for (uint64_t part; size; address += part, size -= part) {
    uint64_t offset = address % pageBytes;
    if (!page || !offset)
      page = &pageOf(address - offset + kind);
    part = std::min(size, 64 - offset % 64);
    std::atomic<uint64_t> &word = (*page)[offset / 64];
    uint64_t bits = llvm::maskTrailingOnes<uint64_t>(part) << offset % 64;
    if (part == 64)
      word.store(bits, relaxed);
    else if (bits & ~word.load(relaxed))
      word.fetch_or(bits, relaxed);
  }
}

std::vector<hsaco_emulator_access> Footprint::accesses() {
  std::vector<hsaco_emulator_access> runs;
  for (const auto &[key, page] : pages) {
    auto kind = hsaco_emulator_access_kind(key % pageBytes);
    uint64_t address = key - kind, start = 0;
    bool isInRun = false;
    for (const std::atomic<uint64_t> &word : *page) {
      uint64_t bits = word.load(relaxed);
      for (uint64_t edges = bits ^ (bits << 1 | isInRun); edges;
           edges &= edges - 1) {
        uint64_t edge = address + llvm::countr_zero(edges);
        if (isInRun)
          runs.push_back({start, edge - start, kind});
        start = edge;
        isInRun = !isInRun;
      }
      address += 64;
    }
    if (isInRun)
      runs.push_back({start, address - start, kind});
  }
  return runs;
}

} // namespace hsaco::emulator::hsa
