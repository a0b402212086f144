// Finds the host memory behind the addresses of a memory instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_MEMORY_ADDRESSING_H
#define HSACO_LIB_EMULATOR_ISA_MEMORY_ADDRESSING_H

#include "Decode/Decoding.h"
#include "Exec/Wave.h"

namespace hsaco::emulator {

/// How an instruction forms its addresses.
enum class Addressing : uint8_t {
  Global,
  Flat,
  Scratch,
  Buffer,
  Lds,
  Scalar,
  ScalarBuffer
};
constexpr std::pair<llvm::StringLiteral, Addressing> addressingPrefixes[] = {
    {"global_", Addressing::Global},
    {"flat_", Addressing::Flat},
    {"scratch_", Addressing::Scratch},
    {"buffer_", Addressing::Buffer},
    {"ds_", Addressing::Lds}};

/// The places in `Instruction::src` of a memory instruction's operands.
namespace slot {
/// `base` is a scalar address, a buffer descriptor, or an LDS atomic's second
/// data operand. In LDS, `scalarOffset` is m0.
constexpr unsigned address = 0, data = 1, base = 2, scalarOffset = 3;
} // namespace slot

/// The base address in the scratch buffer descriptor that a wave starts with.
constexpr uint64_t scratchBufferBase = uint64_t(0xfff0) << 32;

/// The `Instruction::details` of a vector memory instruction.
struct MemoryDetails {
  Addressing addressing;
  Access access = Access::Read;
  /// A buffer access has an index, an offset or both in its address registers.
  bool hasIndex = false, hasOffset = false;
  /// Whether a load of less than a word extends the sign.
  bool isSigned = false;
  /// Whether the access may be one half of a handshake between threads.
  bool isCoherent = false;
  /// Each lane adds four times its number to the address.
  bool addsLane = false;
  /// Only the first 32 lanes have an address.
  bool usesLowLanes = false;
  /// What is loaded goes to LDS; see `ldsDestination`.
  bool goesToLds = false;
  /// The byte with which a bitwise atomic leaves a byte of memory alone.
  std::optional<uint8_t> neutralByte;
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

  /// Whether an offset without an index is only compared with `records`.
  bool isRaw(const Wave &wave) const {
    return !isSwizzled && !addsLane &&
           (!wave.group->traits->selectsRangeCheck || rangeCheck >= 2);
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

/// Where one lane's access leads, whether or not there is memory.
struct LaneAddress {
  Space space;
  uint64_t address;
  /// Less than the instruction's bytes if a buffer's range check cuts it short.
  unsigned size;
  /// Whether only the start must lie in an allocation.
  bool mayBeWidened;
};

/// Nothing for a kind of buffer that is not implemented.
std::optional<LaneAddress> addressOf(const Wave &wave, const Instruction &inst,
                                     unsigned lane);
/// Where a load into LDS puts a lane's data: at m0 plus the offset, in a slot
/// for each lane.
LaneAddress ldsDestination(const Wave &wave, const Instruction &inst,
                           unsigned lane);

/// Finds the host's bytes. These return nothing after a fault.
std::optional<Location> locate(Wave &wave, const Instruction &inst,
                               unsigned lane, const LaneAddress &at,
                               Access access);
std::optional<Location> locateLane(Wave &wave, const Instruction &inst,
                                   unsigned lane);

/// The lanes that have an address. A scalar access counts as lane 0.
inline uint64_t accessingLanes(const Wave &wave, const Instruction &inst) {
  if (inst.counter == Counter::ScalarMemory)
    return 1;
  return inst.detail<MemoryDetails>().usesLowLanes ? wave.exec<32>()
                                                   : wave.exec();
}

/// How many of `size` bytes at `offset` may be touched in `limit` bytes of LDS
/// or private memory.
unsigned validBytes(uint32_t offset, unsigned size, uint32_t limit,
                    Access access);

/// For reports: "read", "write" or "atomic access".
llvm::StringRef nameOf(Access access);
/// Completes the fault that `Wave::fail` has just made.
void recordFaultingAccess(Wave &wave, uint64_t address, unsigned size,
                          Access access);

/// Poisons each lane's private memory up to `end`, if it has not been.
void reachScratch(Wave &wave, uint32_t end);

/// Takes the operands of a scalar memory instruction that follow its data.
MemoryDetails takeScalarAddress(Decoding &decoding);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_MEMORY_ADDRESSING_H
