// Which waves have touched each byte of LDS since the last barrier.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_LDSSHADOW_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_LDSSHADOW_H

#include "Observers/Shadow.h"

namespace hsaco::emulator {

/// A word that is polled or swapped is taken for a flag: accesses to it do not
/// race, and waves that meet on it, or at an atomic that returns a value, count
/// as ordered until the next barrier.
class LdsShadow {
public:
  void start(uint32_t ldsBytes, unsigned waves);
  void passBarrier();

  /// Enters an access, and adds its conflicts. `when` goes into the log.
  void record(Wave &wave, const Instruction &inst, const MemoryAccess &access,
              bool isHandshake, uint64_t when, Conflicts &conflicts);

  const AccessLog &log() const { return recent; }
  const Acquaintances &acquaintances() const { return met; }

private:
  struct Word {
    uint64_t epoch = 0;
    /// By byte.
    std::array<Waves, 4> readers{}, writers{}, updaters{};
    bool isFlag = false;
    const Instruction *lastRead = nullptr, *lastWrite = nullptr;
  };
  /// A bit for each 64th of the LDS.
  using Regions = uint64_t;

  /// The regions that each wave has reached.
  struct Coverage {
    Regions ofOthers(unsigned wave) const {
      return bySeveral | (byAny & ~byWave[wave]);
    }
    void add(unsigned wave, Regions regions) {
      bySeveral |= regions & byAny & ~byWave[wave];
      byAny |= regions;
      byWave[wave] |= regions;
    }
    void clear(unsigned waves) {
      byAny = bySeveral = 0;
      std::fill_n(byWave.begin(), waves, 0);
    }

    Regions byAny = 0, bySeveral = 0;
    std::array<Regions, 32> byWave{};
  };

  Word &wordAt(uint32_t address);
  Regions regionsOf(uint32_t least, uint32_t most, unsigned size) const;
  void enterLogged(Regions regions);
  void recordWord(const Wave &wave, const Instruction &inst, Access kind,
                  bool isHandshake, uint32_t address, unsigned bytes,
                  Conflicts &conflicts);

  std::vector<Word> words;
  uint32_t size = 0;
  unsigned regionShift = 0, waveCount = 0;
  uint64_t epoch = 0;
  Acquaintances met{};
  /// Most accesses are far from those of other waves, and are only logged until
  /// one of these comes near.
  AccessLog recent;
  Regions onlyLogged = 0;
  Coverage written, touched;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_LDSSHADOW_H
