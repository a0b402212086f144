// What the records of accesses to LDS and to global memory share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_SHADOW_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_SHADOW_H

#include "Memory/Addressing.h"

namespace hsaco::emulator {

/// A set of waves, of which a workgroup has at most 32.
using Waves = uint32_t;

struct LoggedAccess {
  Wave *wave;
  const Instruction *inst;
  /// See `UseTracker::now`.
  uint64_t when;
  uint64_t lanes;
  uint32_t least, most, size;
  /// For `LdsShadow`: whether it has entered the access yet.
  bool isEntered;
  bool isWrite;
  /// The low halves of the addresses, which tell global ones apart well enough.
  Row addresses;
};

/// The latest accesses of a workgroup's waves, with their addresses.
class AccessLog {
public:
  bool isFull() const { return count == capacity; }
  void clear() { count = firstPending = 0; }
  /// Leaves out the oldest ones as far as they have been entered.
  llvm::MutableArrayRef<LoggedAccess> pending() {
    while (firstPending < count && entries[firstPending].isEntered)
      ++firstPending;
    return accesses().drop_front(firstPending);
  }
  llvm::MutableArrayRef<LoggedAccess> accesses() const {
    return {entries.get(), count};
  }

  LoggedAccess &add(Wave &wave, const Instruction &inst,
                    const MemoryAccess &access, uint64_t when) {
    LoggedAccess &logged = entries[count++];
    logged.wave = &wave;
    logged.inst = &inst;
    logged.when = when;
    logged.lanes = access.lanes;
    logged.least = access.least;
    logged.most = access.most;
    logged.size = access.size;
    logged.isEntered = false;
    logged.isWrite = access.kind != Access::Read;
    std::memcpy(logged.addresses, access.low, 32 * sizeof(uint32_t));
    if (wave.lanes == 64)
      std::memcpy(logged.addresses + 32, access.low + 32,
                  32 * sizeof(uint32_t));
    return logged;
  }

private:
  static constexpr size_t capacity = 1024;
  // Not initialised, so that only the part that is used costs memory.
  std::unique_ptr<LoggedAccess[]> entries{new LoggedAccess[capacity]};
  size_t count = 0, firstPending = 0;
};

/// Bytes on which an access meets an earlier one that nothing orders before it.
struct Conflict {
  uint64_t address;
  /// Bit i stands for the byte at `address` + i.
  uint64_t bytes;
  const Instruction *other;
  bool otherWrote;
  Waves otherWaves;
  /// The linear id of the other's workgroup, unless it is this one.
  std::optional<uint32_t> otherGroup;
};
using Conflicts = llvm::SmallVector<Conflict, 0>;

/// For each wave, the others that it has synchronised with through LDS since
/// the last barrier.
using Acquaintances = std::array<Waves, 32>;

/// The bytes of a lane's access, as bits, that it does not leave alone. An
/// atomic on one byte is compiled to one on its word.
inline unsigned touchedBytes(const Wave &wave, const Instruction &inst,
                             unsigned lane, unsigned size) {
  std::optional<uint8_t> neutral = inst.detail<MemoryDetails>().neutralByte;
  if (!neutral || size != 4)
    return llvm::maskTrailingOnes<uint32_t>(size);
  uint32_t data = wave.laneValue(inst.src[slot::data], lane);
  unsigned bytes = 0;
  for (unsigned i = 0; i < 4; ++i)
    bytes |= (uint8_t(data >> 8 * i) != *neutral) << i;
  return bytes;
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_SHADOW_H
