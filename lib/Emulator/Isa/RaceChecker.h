// Finds LDS accesses of different waves that no barrier orders.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_RACECHECKER_H
#define HSACO_LIB_EMULATOR_ISA_RACECHECKER_H

#include "Wave.h"

namespace hsaco::emulator {

enum class Access : uint8_t { Read, Write, Atomic, CompareAndSwap };

/// Remembers which waves have touched each byte since the last barrier.
///
/// An atomic load or store of LDS is the same instruction as a plain one, so to
/// raise no false alarm this lets some races pass: on words that a loop polls
/// or that are compared and swapped, between waves that have met on such a
/// word or at an atomic that returns a value, and writes that change nothing.
class RaceChecker {
public:
  void start(uint32_t ldsBytes);
  void passBarrier();

  /// One lane's access, before it happens. `data` is what a write will store.
  /// Returns false after a fault.
  bool check(Wave &wave, const Instruction &inst, unsigned lane,
             uint32_t address, unsigned size, Access access, const void *data);
  /// The same for a load or store by the lanes of `exec`, at `addresses` plus
  /// `offset`.
  bool checkSpan(Wave &wave, const Instruction &inst, uint64_t exec,
                 const uint32_t *addresses, uint32_t offset, Access access);

private:
  /// A set of waves, of which a workgroup has at most 32.
  using Waves = uint32_t;

  /// What has happened to a word since the last barrier.
  struct Word {
    uint64_t epoch = 0;
    /// By byte.
    std::array<Waves, 4> readers{}, writers{};
    Waves updaters = 0;
    bool synchronizes = false;
    const Instruction *lastRead = nullptr, *lastWrite = nullptr;
  };

  /// A load that is entered in `words` only if a write follows before the
  /// barrier.
  struct DeferredLoad {
    Wave *wave;
    const Instruction *inst;
    uint64_t exec;
    uint32_t offset;
    Row addresses;
  };

  void enterDeferredLoads();
  bool checkLanes(Wave &wave, const Instruction &inst, uint64_t exec,
                  const uint32_t *addresses, uint32_t offset, Access access);
  bool checkWord(Wave &wave, const Instruction &inst, unsigned lane,
                 uint32_t address, unsigned size, Access access,
                 const uint8_t *data);

  std::vector<Word> words;
  std::vector<DeferredLoad> deferred;
  unsigned deferredCount = 0;
  bool hasWrites = false;
  uint64_t epoch = 0;
  /// For each wave, the others that it has synchronised with in this epoch.
  std::array<Waves, 32> met{};
};

/// Sets `Instruction::polls` on the loads that may be atomic ones.
void markPollingLoads(llvm::MutableArrayRef<Instruction> trace);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_RACECHECKER_H
