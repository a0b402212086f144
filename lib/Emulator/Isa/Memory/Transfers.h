// The handlers of vector loads and stores.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_MEMORY_TRANSFERS_H
#define HSACO_LIB_EMULATOR_ISA_MEMORY_TRANSFERS_H

#include "Memory/Addressing.h"

namespace hsaco::emulator {

/// Gives a finished load or store its fastest handler. `startsPair` is for the
/// first step of a two-address instruction.
void chooseTransferHandler(const Decoding &decoding, Instruction &inst,
                           bool startsPair = false);

/// What one lane loads or stores.
struct alignas(8) LaneData {
  uint32_t words[4];
};
/// Returns false after a fault.
bool loadLane(Wave &wave, const Instruction &inst, unsigned lane,
              LaneData &data);
/// Takes the operands of a load of `bytes` into registers.
MemoryDetails takeLoad(Decoding &decoding, Addressing addressing,
                       unsigned bytes);

// These take each lane alone, and so deal with every case and every fault.
const Instruction *runLoadByLane(Wave &wave, const Instruction &inst);
const Instruction *runStoreByLane(Wave &wave, const Instruction &inst);

const Instruction *runLoadToLds(Wave &wave, const Instruction &inst);

/// Gives a loaded byte or short its sign and its place in the register.
HSACO_INLINE uint32_t placeNarrow(const Instruction &inst, uint32_t value,
                                  uint32_t old) {
  unsigned unused = 32 - 8 * inst.bytes;
  value <<= unused;
  value = inst.detail<MemoryDetails>().isSigned
              ? uint32_t(int32_t(value) >> unused)
              : value >> unused;
  if (inst.dst.part == Part::Whole)
    return value;
  unsigned shift = shiftOf(inst.dst.part);
  uint32_t kept =
      inst.dst.rest == Operand::Rest::Preserve ? old & 0xffff0000u >> shift : 0;
  return (value & 0xffff) << shift | kept;
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_MEMORY_TRANSFERS_H
