// What the workarounds in machine code have in common.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_MACHINECODE_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_MACHINECODE_H

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace hsaco {

// LLVM installs no header with the target's opcodes, so they go by name.

inline llvm::StringRef nameOf(const llvm::MachineInstr &instruction) {
  return instruction.getMF()->getSubtarget().getInstrInfo()->getName(
      instruction.getOpcode());
}

/// Searches all opcodes, so keep the result.
unsigned findOpcode(const llvm::TargetInstrInfo &info, llvm::StringRef name);

llvm::MachineInstrBuilder buildBefore(llvm::MachineInstr &place,
                                      unsigned opcode);
llvm::MachineInstrBuilder buildAfter(llvm::MachineInstr &place,
                                     unsigned opcode);

/// Gives `use` its value through a KILL, which no pass looks through.
/// `workaround::revealCopies` makes it a plain copy once the faulty pass is
/// over.
void hideBehindCopy(llvm::MachineOperand &use);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_MACHINECODE_H
