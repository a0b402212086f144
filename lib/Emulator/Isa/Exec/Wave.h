// The state that instructions work on: a wave, and what its workgroup shares.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_EXEC_WAVE_H
#define HSACO_LIB_EMULATOR_ISA_EXEC_WAVE_H

#include "Decode/Instruction.h"
#include "Exec/Host.h"
#include "Observers/Observer.h"
#include "hsaco/Emulator/Isa/Workgroup.h"
#include "hsaco/Target/ChipTraits.h"

#include "llvm/ADT/SmallVector.h"

#include <cstring>

namespace hsaco::emulator {

class CodeCache;

/// Remembers the allocations that were last used.
class RegionCache {
public:
  void reset(const DeviceMemory *newMemory) {
    memory = newMemory;
    used = 0;
  }
  /// Null if no allocation holds `address`. Valid until the next call.
  const MemoryRegion *find(uint64_t address) {
    for (unsigned i = 0; i < used; ++i)
      if (address - regions[i].address < regions[i].size)
        return &regions[i];
    return fetch(address);
  }

private:
  const MemoryRegion *fetch(uint64_t address);

  const DeviceMemory *memory = nullptr;
  std::array<MemoryRegion, 12> regions;
  unsigned used = 0, victim = 0;
};

/// What the waves of one workgroup share.
struct Group {
  const Dispatch *dispatch = nullptr;
  const ChipTraits *traits = nullptr;
  std::array<uint32_t, 3> id{};
  RegionCache regions;
  uint8_t *lds = nullptr;
  uint32_t ldsBytes = 0;
  ObserverList observers;
  HostIsa host = HostIsa::Portable;
  unsigned liveWaves = 0, wavesAtBarrier = 0;
  /// How many barriers have completed.
  uint64_t barriers = 0;
  /// How often the workgroup has looked outside itself.
  uint64_t clockReads = 0, globalReads = 0;
  Statistics statistics;
  Fault fault;
  /// The lane at fault, if it is one lane.
  std::optional<unsigned> faultLane;

  /// Completes the barrier if every live wave has arrived.
  void checkBarrier();
  /// Counts the read, since a loop that watches the clock is not stuck.
  uint64_t readClock();
};

enum class Rounding : uint8_t { NearestEven, Up, Down, TowardZero };

/// The MODE register. f16 follows the settings of f64.
struct Mode {
  static constexpr uint32_t dx10ClampBit = 1 << 8, ieeeBit = 1 << 9,
                            halfOverflowBit = 1 << 23, indexingBit = 1 << 27,
                            skipBit = 1 << 28;
  uint32_t bits = 0;

  Rounding rounding(Type type) const {
    return Rounding(bits >> (type == Type::F32 ? 0 : 2) & 3);
  }
  /// FP16_OVFL: a result beyond f16 or fp8 becomes the largest finite one.
  bool saturatesOverflow() const { return bits & halfOverflowBit; }
  bool flushesInputs(Type type) const {
    return !(bits >> (type == Type::F32 ? 4 : 6) & 1);
  }
  bool flushesResults(Type type) const {
    return !(bits >> (type == Type::F32 ? 5 : 7) & 1);
  }
};

struct alignas(64) Wave {
  enum class State : uint8_t {
    Ready,
    Sleeping,
    AtBarrier,
    Halted,
    Ended,
    Faulted
  };
  /// Bits of `unusual`: modes that the fast handlers leave to the general one.
  static constexpr uint8_t unusualF32 = 1, unusualF64 = 2, indexesVgprs = 4;
  static constexpr uint64_t neverAnswered = UINT64_MAX;
  static constexpr uint32_t scratchGranule = 64;

  uint32_t sgprs[sgpr::count];
  Group *group;
  /// The form of the code that suits the wave's mode.
  CodeCache *code;
  /// Where the wave goes on, or the instruction at fault.
  const Instruction *resume;
  unsigned lanes;
  /// `lanes` / 32.
  size_t halves;
  /// All ones in wave32, where the upper 32 lanes do not exist.
  uint32_t absentLanes;
  /// The number of this wave in its workgroup.
  unsigned id;
  State state;
  uint8_t unusual;
  bool isIeee, clampsNanToZero, quietsNans;
  Mode mode;
  /// The floating-point exception flags, which only software sets here.
  uint32_t exceptionFlags;
  /// The value of `Group::barriers` once this wave's arrival is answered, or 0.
  uint64_t barrierTicket;
  /// How many VGPRs and AGPRs the kernel descriptor asks for.
  unsigned vgprCount, agprCount;

  /// Each lane's private memory, `scratchStride` apart. It is poisoned only as
  /// far as it has been reached, since a dynamic stack is mostly unused.
  uint8_t *scratch;
  uint32_t scratchBytes, scratchStride, scratchPoisoned;

  /// By a hash of the instruction: where it last reached global memory.
  std::array<uintptr_t, 16> lastAccess{};

  llvm::SmallVector<uint64_t, 8> returnAddresses;
  alignas(64) Row vgprs[vgpr::count];

  /// The value of an operand that is the same in every lane.
  template <typename T>
  T scalar(const Operand &operand) const {
    if constexpr (sizeof(T) == 8)
      return T(pair(operand.index) + operand.constant);
    else
      return T(sgprs[operand.index] + uint32_t(operand.constant));
  }
  template <typename T>
  void setScalar(unsigned index, T value) {
    static_assert(sizeof(T) >= 4);
    std::memcpy(&sgprs[index], &value, sizeof(T));
  }
  uint64_t pair(unsigned index) const {
    uint64_t value;
    std::memcpy(&value, &sgprs[index], sizeof(value));
    return value;
  }
  /// A lane mask. It is read word by word, as it is written: a wider load would
  /// have to wait for the host's stores to finish.
  uint64_t maskOf(const Operand &operand) const {
    const volatile uint32_t *words = &sgprs[operand.index];
    return (words[0] | uint64_t(words[1]) << 32) + operand.constant;
  }

  /// One word of any operand in one lane, without modifiers.
  uint32_t laneValue(const Operand &operand, unsigned lane,
                     unsigned word = 0) const {
    if (operand.isVector())
      return vgprs[operand.index + word][lane];
    return operand.isRegister() ? sgprs[operand.index + word]
                                : uint32_t(operand.constant >> 32 * (word & 1));
  }

  template <unsigned Lanes>
  uint64_t exec() const {
    return Lanes == 32 ? sgprs[sgpr::exec] : pair(sgpr::exec);
  }
  uint64_t exec() const { return lanes == 32 ? exec<32>() : exec<64>(); }

  bool isFull() const {
    return (sgprs[sgpr::exec] & (sgprs[sgpr::exec + 1] | absentLanes)) == ~0u;
  }

  void setMode(uint32_t bits);
  bool skipsVectors() const {
    return group->traits->hasIndexingAndSkipModes &&
           (mode.bits & Mode::skipBit);
  }

  /// Ends this wave's turn. Returns null, for a handler to return.
  const Instruction *stop(State newState, const Instruction *at) {
    state = newState;
    resume = at;
    return nullptr;
  }
  /// Stops the workgroup at `inst`. Returns null, for a handler to return.
  const Instruction *fail(const Instruction &inst, Fault::Kind kind,
                          std::string detail,
                          std::optional<unsigned> lane = {});
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_EXEC_WAVE_H
