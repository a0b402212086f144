// Finds registers that are used before the wait for their load.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/WaitChecker.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

static std::string registerName(const Operand &operand, unsigned index) {
  if (!operand.isVector())
    return index == sgpr::vcc || index == sgpr::vcc + 1
               ? "vcc"
               : "s" + std::to_string(index);
  return (index < vgpr::firstAgpr ? "v" : "a") +
         std::to_string(index % vgpr::firstAgpr);
}

StringRef WaitChecker::waitName(const ChipTraits &traits, Counter counter) {
  if (!traits.hasSeparateWaits)
    return counter == Counter::VectorMemory ? "s_waitcnt vmcnt"
                                            : "s_waitcnt lgkmcnt";
  return counter == Counter::VectorMemory ? "s_wait_loadcnt"
         : counter == Counter::Lds        ? "s_wait_dscnt"
                                          : "s_wait_kmcnt";
}

static uint64_t bitsOf(const Operand &operand) {
  if (!operand.isRegister())
    return 0;
  // Low registers are the commonest, so the two kinds start far apart.
  return rotl(maskTrailingOnes<uint64_t>(operand.count),
              operand.index + (operand.isVector() ? 0 : 44));
}

uint64_t WaitChecker::registerBits(const Instruction &inst) {
  uint64_t bits = bitsOf(inst.dst) | bitsOf(inst.flags);
  for (const Operand &source : inst.src)
    bits |= bitsOf(source);
  return bits;
}

void WaitChecker::startWorkgroup(Group &, MutableArrayRef<Wave> waves) {
  counters.resize(std::max(counters.size(), waves.size()));
  for (const Wave &wave : waves)
    counters[wave.id].reset();
}

bool WaveCounters::checkEachOperand(Wave &wave, const Instruction &inst) const {
  auto check = [&](const Operand &operand, bool isWrite) {
    for (unsigned i = 0; i < operand.count; ++i) {
      const Load &load = loads[slotOf(operand) + i];
      if (LLVM_LIKELY(load.number <= answered[unsigned(load.counter)]))
        continue;
      // A later load of the same kind lands later.
      bool isOrdered =
          inst.counter == load.counter || inst.counter == Counter::Flat;
      if ((isWrite && isOrdered) || (load.inst->pc == inst.pc && !inst.counts))
        continue;
      wave.fail(
          inst, Fault::Kind::MissingWait,
          formatv("{0} is {1} before the load into it has been waited "
                  "for: an {2} is missing",
                  registerName(operand, operand.index + i),
                  isWrite ? "overwritten" : "used",
                  WaitChecker::waitName(*wave.group->traits, load.counter)));
      wave.group->fault.otherPc = load.inst->pc;
      return false;
    }
    return true;
  };
  for (const Operand &source : inst.src)
    if (!check(source, false))
      return false;
  return check(inst.dst, true) && check(inst.flags, true);
}

void WaveCounters::issue(const Wave &wave, const Instruction &inst,
                         bool reachedLds) {
  const ChipTraits &traits = *wave.group->traits;
  auto count = [&](Counter counter) {
    if (inst.counts)
      recentBits[unsigned(counter)][++issued[unsigned(counter)] % recent] = 0;
  };
  Counter counter = inst.counter;
  if (counter == Counter::Flat) {
    count(Counter::Lds);
    counter = Counter::VectorMemory;
  }

  bool isStore = !inst.dst && inst.src[1].isVector();
  if (counter != Counter::VectorMemory || !isStore || !traits.hasStoreCounter)
    count(counter);
  if (inst.counter == Counter::Flat && reachedLds)
    counter = Counter::Lds;

  // With true16, the halves of a register are waited for separately.
  bool isHalf = inst.dst.part != Part::Whole && traits.hasTrue16;
  bool isHidden = inst.dst.isVector() ? inst.dst.index >= vgpr::temporary
                                      : inst.dst.index == sgpr::discard;
  if (isHalf || isHidden || (inst.counter == Counter::Flat && !wave.exec()))
    return;
  uint64_t number = issued[unsigned(counter)], bits = bitsOf(inst.dst);
  for (unsigned i = 0; i < inst.dst.count; ++i)
    loads[slotOf(inst.dst) + i] = {number, &inst, counter};
  recentBits[unsigned(counter)][number % recent] |= bits;
  pendingBits |= bits;
}

void WaveCounters::wait(const WaitLimits &limits) {
  auto allow = [&](Counter counter, std::optional<unsigned> outstanding) {
    unsigned i = unsigned(counter);
    if (outstanding && issued[i] - answered[i] > *outstanding)
      answered[i] = issued[i] - *outstanding;
  };
  allow(Counter::VectorMemory, limits.vectorMemory);
  allow(Counter::Lds, limits.lds);
  if (limits.scalarMemory == 0u)
    allow(Counter::ScalarMemory, 0);

  uint64_t bits = 0;
  for (unsigned i = 0; i < issued.size(); ++i) {
    if (issued[i] - answered[i] > recent)
      return;
    for (uint64_t number = issued[i]; number > answered[i]; --number)
      bits |= recentBits[i][number % recent];
  }
  pendingBits = bits;
}
