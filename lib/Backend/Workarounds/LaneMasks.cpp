// Lane masks that are reused after the loop that made them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/MC/MCContext.h"

using namespace llvm;
using namespace hsaco;

static bool makesLaneMask(const MachineInstr &instruction) {
  const MachineRegisterInfo &registers = instruction.getMF()->getRegInfo();
  return nameOf(instruction).starts_with("V_") &&
         any_of(instruction.defs(), [&](const MachineOperand &result) {
           return result.isReg() && result.getReg().isVirtual() &&
                  !registers.getTargetRegisterInfo()->isDivergentRegClass(
                      registers.getRegClass(result.getReg()));
         });
}

/// MachineCSE replaces a comparison or a carry after a loop by its twin in the
/// loop, whose mask has only the lanes of the last turn. Instructions with
/// different labels are no twins.
void workaround::labelMasksInLoops(MachineFunction &function) {
  if (function.size() == 1)
    return;
  MachineCycleInfo cycles;
  cycles.compute(function);
  for (MachineBasicBlock &block : function) {
    if (!cycles.getCycle(&block))
      continue;
    // One for each block, since two loops with one header count as one cycle.
    MCSymbol *label = function.getContext().createTempSymbol();
    for (MachineInstr &instruction : make_filter_range(block, makesLaneMask))
      instruction.setPreInstrSymbol(function, label);
  }
}

void workaround::removeLabelsOfMasks(MachineFunction &function) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instruction : block)
      if (instruction.getPreInstrSymbol() && makesLaneMask(instruction))
        instruction.setPreInstrSymbol(function, nullptr);
}
