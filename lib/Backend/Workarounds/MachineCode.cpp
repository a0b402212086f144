// Builds machine instructions, and hides values from passes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

using namespace llvm;
using namespace hsaco;

unsigned hsaco::findOpcode(const TargetInstrInfo &info, StringRef name) {
  for (unsigned opcode : seq(info.getNumOpcodes()))
    if (info.getName(opcode) == name)
      return opcode;
  reportFatalInternalError("the AMDGPU backend has no instruction " + name);
}

static MachineInstrBuilder
build(MachineInstr &near, MachineBasicBlock::iterator place, unsigned opcode) {
  return BuildMI(*near.getParent(), place, near.getDebugLoc(),
                 near.getMF()->getSubtarget().getInstrInfo()->get(opcode));
}

MachineInstrBuilder hsaco::buildBefore(MachineInstr &place, unsigned opcode) {
  return build(place, place, opcode);
}

MachineInstrBuilder hsaco::buildAfter(MachineInstr &place, unsigned opcode) {
  return build(place, std::next(MachineBasicBlock::iterator(place)), opcode);
}

void hsaco::hideBehindCopy(MachineOperand &use) {
  MachineRegisterInfo &registers = use.getParent()->getMF()->getRegInfo();
  Register value = use.getReg();
  MachineInstr *definition =
      value.isVirtual() ? registers.getVRegDef(value) : nullptr;
  if (!definition)
    return;
  // Beside the definition, so that a copy in a loop stays in the loop.
  MachineBasicBlock &block = *definition->getParent();
  auto place = definition->isPHI()
                   ? block.getFirstNonPHI()
                   : std::next(MachineBasicBlock::iterator(definition));
  Register hidden = registers.cloneVirtualRegister(value);
  use.setReg(hidden);
  registers.clearKillFlags(value);
  build(*definition, place, TargetOpcode::KILL).addDef(hidden).addReg(value);
}

void workaround::revealCopies(MachineFunction &function) {
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instruction : block)
      if (instruction.isKill() && instruction.getNumOperands() == 2 &&
          instruction.getOperand(0).isDef())
        instruction.setDesc(info.get(TargetOpcode::COPY));
}
