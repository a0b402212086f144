// What a mnemonic says about the cost of its instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_DECODE_INSTRUCTIONCLASS_H
#define HSACO_LIB_EMULATOR_ISA_DECODE_INSTRUCTIONCLASS_H

#include "Decode/Instruction.h"

#include "llvm/ADT/StringRef.h"

namespace hsaco::emulator {

Unit unitOf(llvm::StringRef mnemonic);

/// The floating-point additions, multiplications and elementary functions in
/// one lane of a vector instruction, given its text. A multiply-add is two.
unsigned flopsPerLane(llvm::StringRef text);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_DECODE_INSTRUCTIONCLASS_H
