// Finds the host memory behind the addresses of a memory instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_ADDRESSING_H
#define HSACO_LIB_EMULATOR_ISA_ADDRESSING_H

#include "Decoding.h"
#include "RaceChecker.h"
#include "Wave.h"

namespace hsaco::emulator {

/// How an instruction forms its addresses.
enum class Addressing : uint8_t { Global, Flat, Scratch, Buffer, Lds };
constexpr std::pair<llvm::StringLiteral, Addressing> addressingPrefixes[] = {
    {"global_", Addressing::Global},
    {"flat_", Addressing::Flat},
    {"scratch_", Addressing::Scratch},
    {"buffer_", Addressing::Buffer},
    {"ds_", Addressing::Lds}};

/// Where an address leads.
enum class Space : uint8_t { Global, Lds, Private };

/// The places in `Instruction::src` of a memory instruction's operands.
namespace slot {
/// `base` is a scalar address, a buffer descriptor, or an LDS atomic's second
/// data operand.
constexpr unsigned address = 0, data = 1, base = 2, scalarOffset = 3;
} // namespace slot

/// The base address in the scratch buffer descriptor that a wave starts with.
constexpr uint64_t scratchBufferBase = uint64_t(0xfff0) << 32;

/// The `Instruction::details` of a vector memory instruction.
struct MemoryDetails {
  Addressing addressing;
  /// A buffer access has an index, an offset or both in its address registers.
  bool hasIndex = false, hasOffset = false;
  /// Whether a load of less than a word extends the sign.
  bool isSigned = false;
  /// Whether the access may be one half of a handshake between threads.
  bool isCoherent = false;
  bool isCompareAndSwap = false;
  /// An atomic's new value, from the old one and its data operands.
  uint64_t (*update)(uint64_t old, uint64_t data, uint64_t other) = nullptr;
};

/// Takes the address operands and modifiers. `takeData` is called where a store
/// has its data. A destination has been taken, unless it is a buffer's.
MemoryDetails takeAddress(Decoding &decoding, Addressing addressing,
                          llvm::function_ref<void()> takeData);

/// Takes the cache policy, and says whether it asks an atomic for the old
/// value.
bool takeCachePolicy(Decoding &decoding, MemoryDetails &details);

/// The four words that describe a buffer.
struct BufferDescriptor {
  BufferDescriptor(const Wave &wave, const Operand &operand);
  bool isScratch() const {
    return isSwizzled && addsLane && base >> 32 == scratchBufferBase >> 32;
  }

  uint64_t base;
  uint32_t stride, records;
  bool isSwizzled, addsLane;
  /// Which of the range checks of gfx10 and later applies.
  unsigned rangeCheck;
};

/// One lane's bytes. A load gets `fill` beyond the first `valid`, and a store
/// drops those.
struct Location {
  uint8_t *bytes = nullptr;
  unsigned valid = 0;
  uint32_t fill = poisonWord;
  bool isLds = false;
};

/// Checks and counts one lane's access. Returns nothing after a fault.
std::optional<Location> locateLane(Wave &wave, const Instruction &inst,
                                   unsigned lane, Access access);
/// The same for `size` bytes of LDS.
std::optional<Location> locateLds(Wave &wave, const Instruction &inst,
                                  unsigned lane, uint32_t address,
                                  unsigned size, Access access);
/// The same for global memory. With `mayBeWidened`, only the start must be
/// valid.
std::optional<Location> locateGlobal(Wave &wave, const Instruction &inst,
                                     std::optional<unsigned> lane,
                                     uint64_t address, Access access,
                                     bool mayBeWidened);

/// Tells the race checker, if `at` is in LDS. Returns false after a fault.
inline bool checkRace(Wave &wave, const Instruction &inst, unsigned lane,
                      const Location &at, Access access,
                      const void *data = nullptr) {
  Group &group = *wave.group;
  return !at.isLds || !group.races ||
         group.races->check(wave, inst, lane, at.bytes - group.lds, at.valid,
                            access, data);
}

/// Poisons each lane's private memory up to `end`, if it has not been.
void reachScratch(Wave &wave, uint32_t end);

inline void countTraffic(Statistics &statistics, Space space, Access access,
                         uint64_t bytes) {
  auto count = [&](uint64_t &read, uint64_t &written) {
    read += access != Access::Write ? bytes : 0;
    written += access != Access::Read ? bytes : 0;
  };
  if (space == Space::Global)
    count(statistics.globalBytesRead, statistics.globalBytesWritten);
  else if (space == Space::Lds)
    count(statistics.ldsBytesRead, statistics.ldsBytesWritten);
  else
    count(statistics.privateBytesRead, statistics.privateBytesWritten);
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_ADDRESSING_H
