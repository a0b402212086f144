// Runs a wave until it stops or has had its share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_EXEC_TURN_H
#define HSACO_LIB_EMULATOR_ISA_EXEC_TURN_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

/// How many instructions a wave runs before the next has its turn.
constexpr int64_t turnLength = 4096;

/// Returns how many instructions ran.
using TurnFunction = int64_t (*)(Wave &);

/// `Step` does what an instruction's `Handler` does.
template <auto Step>
HSACO_INLINE int64_t runTurn(Wave &wave) {
  int64_t left = turnLength;
  const Instruction *inst = wave.resume;
  do {
    left -= inst->weight;
    inst = Step(wave, *inst);
  } while (inst && left > 0);
  if (inst)
    wave.resume = inst;
  return turnLength - left;
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_EXEC_TURN_H
