// Compares a dispatch's footprint with a plain count of its bytes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Footprint.h"

#include "llvm/ADT/ArrayRef.h"

#include <gtest/gtest.h>

#include <random>
#include <thread>

using hsaco::emulator::hsa::Footprint;
using Accesses = llvm::ArrayRef<hsaco_emulator_access>;

constexpr uint64_t base = 0x7f0000000000, span = 1 << 17;

/// For each byte of the span, a bit for each kind of access.
static std::vector<uint8_t> kindsByByte(Accesses accesses) {
  std::vector<uint8_t> kinds(span);
  for (const hsaco_emulator_access &access : accesses)
    for (uint64_t i = 0; i < access.size; ++i)
      kinds.at(access.address - base + i) |= 1 << access.kind;
  return kinds;
}

// Every seed's footprint has the same address, and must start empty.
TEST(Footprint, HoldsExactlyTheBytesThatThreadsAdded) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<hsaco_emulator_access> added(400);
    for (hsaco_emulator_access &access : added) {
      access.size = 1 + random() % (random() % 100 ? 200 : span / 3);
      access.address = base + random() % (span - access.size + 1);
      access.kind = hsaco_emulator_access_kind(random() % 3);
    }

    Footprint footprint;
    auto add = [&](Accesses accesses) {
      for (const hsaco_emulator_access &access : accesses)
        footprint.add(access.address, access.size, access.kind);
    };
    std::thread other(add, Accesses(added).take_front(200));
    add(Accesses(added).drop_front(200));
    other.join();
    EXPECT_TRUE(kindsByByte(footprint.accesses()) == kindsByByte(added))
        << "seed " << seed;
  }
}
