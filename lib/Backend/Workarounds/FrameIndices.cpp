// Faults in turning the places of private arrays into addresses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace hsaco;

static bool usesFrame(const MachineInstr &instruction, StringRef name) {
  return any_of(instruction.operands(),
                [](const MachineOperand &each) { return each.isFI(); }) &&
         nameOf(instruction).starts_with(name);
}

/// A place that is too far for an instruction's offset needs a free SGPR. The
/// fallback for when there is none loses part of the address
/// (llvm-project#208629, #219239), so each such access keeps one free.
void workaround::holdRegistersForFarAccesses(MachineFunction &function) {
  // Half of the least range that an offset has.
  constexpr uint64_t surelyNear = 1024;
  if (function.getFrameInfo().estimateStackSize(function) < surelyNear)
    return;
  const TargetRegisterInfo &info = *function.getSubtarget().getRegisterInfo();
  const TargetRegisterClass *scalars =
      *find_if(info.regclasses(), [&](const TargetRegisterClass *each) {
        return StringRef(info.getRegClassName(each)) == "SGPR_32";
      });
  for (MachineBasicBlock &block : function)
    for (MachineInstr &access : block)
      if (usesFrame(access, "SCRATCH_"))
        MachineInstrBuilder(function, access)
            .addReg(function.getRegInfo().createVirtualRegister(scalars),
                    RegState::ImplicitDefine | RegState::Dead |
                        RegState::EarlyClobber);
}

void workaround::releaseRegistersOfFarAccesses(MachineFunction &function) {
  if (!function.getFrameInfo().hasStackObjects())
    return;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &access : block.instrs())
      if (usesFrame(access, "SCRATCH_"))
        for (unsigned index : reverse(seq(access.getNumOperands())))
          if (const MachineOperand &held = access.getOperand(index);
              held.isReg() && held.isImplicit() && held.isEarlyClobber())
            access.removeOperand(index);
}

/// When a sum with a place becomes a move, an operand that the register
/// allocator has added is taken for the moved one (llvm-project#212440).
void workaround::stripSumsOfPlaces(MachineFunction &function) {
  if (!function.getFrameInfo().hasStackObjects())
    return;
  // A result, two terms and SCC.
  constexpr unsigned usual = 4;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &sum : block) {
      if (sum.getNumOperands() <= usual || !usesFrame(sum, "S_ADD_"))
        continue;
      Register result = sum.getOperand(0).getReg();
      MachineInstrBuilder holder =
          buildAfter(sum, TargetOpcode::KILL).addDef(result).addReg(result);
      while (sum.getNumOperands() > usual) {
        holder.add(sum.getOperand(usual));
        sum.removeOperand(usual);
      }
    }
}
