// Faults of SIFoldOperands, which propagates copies and constants.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FoldedConstants.h"
#include "MachineCode.h"
#include "Units.h"

#include "llvm/CodeGen/MachineCycleAnalysis.h"

using namespace llvm;
using namespace hsaco;

/// `or -1, x` is folded to `x`. Such an instruction arises when wide logic is
/// split after the DAG, so it is folded here first.
void workaround::foldOrWithOnes(MachineFunction &function) {
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  FoldedConstants constants(function);
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &logic : make_early_inc_range(block)) {
      if (wordOperation(logic) != "OR" || !logic.allImplicitDefsAreDead() ||
          (constants.word(logic.getOperand(1)) != ~0u &&
           constants.word(logic.getOperand(2)) != ~0u))
        continue;
      static const unsigned scalarMove = findOpcode(info, "S_MOV_B32"),
                            vectorMove = findOpcode(info, "V_MOV_B32_e32");
      buildBefore(logic,
                  nameOf(logic).starts_with("S_") ? scalarMove : vectorMove)
          .add(logic.getOperand(0))
          .addImm(-1);
      logic.eraseFromParent();
    }
  }
}

/// Whether an instruction is a copy, or may be folded to one.
static bool mayCopy(const MachineInstr &instruction,
                    const FoldedConstants &constants) {
  StringRef operation = wordOperation(instruction);
  if (is_contained({"AND", "OR", "XOR"}, operation))
    return constants.word(instruction.getOperand(1)) ||
           constants.word(instruction.getOperand(2));
  return instruction.isCopy() || instruction.isRegSequence() ||
         instruction.isMoveImmediate() || operation == "MOV";
}

/// Whether `value` is copied, within `cycle`, from a scalar register that the
/// cycle changes.
static bool latchesScalar(Register value, const MachineCycle &cycle,
                          const MachineRegisterInfo &registers,
                          const FoldedConstants &constants) {
  const MachineInstr *definition =
      value.isVirtual() ? registers.getVRegDef(value) : nullptr;
  if (!definition || !cycle.contains(definition->getParent()))
    return false;
  if (!registers.getTargetRegisterInfo()->isDivergentRegClass(
          registers.getRegClass(value)) &&
      !definition->isCopy() && !definition->isRegSequence() &&
      !definition->isMoveImmediate())
    return true;
  if (!mayCopy(*definition, constants))
    return false;
  return any_of(definition->explicit_uses(), [&](const MachineOperand &source) {
    return source.isReg() &&
           latchesScalar(source.getReg(), cycle, registers, constants);
  });
}

/// A vector copy of a scalar keeps, in each lane, the value of that lane's last
/// turn in a loop. The scalar is folded into uses after the loop, where all
/// lanes then see the last turn of any (llvm-project#203256).
void workaround::hideLoopExitCopies(MachineFunction &function) {
  if (function.size() == 1)
    return;
  MachineCycleInfo cycles;
  cycles.compute(function);
  if (cycles.toplevel_cycles().empty())
    return;
  MachineRegisterInfo &registers = function.getRegInfo();
  FoldedConstants constants(function);
  SmallVector<MachineOperand *> laterUses;
  for (unsigned index : seq(registers.getNumVirtRegs())) {
    Register value = Register::index2VirtReg(index);
    const MachineInstr *copy = registers.getVRegDef(value);
    if (!copy || !registers.getTargetRegisterInfo()->isDivergentRegClass(
                     registers.getRegClass(value)))
      continue;
    const MachineCycle *innermost = cycles.getCycle(copy->getParent());
    for (MachineOperand &use : registers.use_nodbg_operands(value)) {
      // The outermost loop that ends between the copy and this use.
      const MachineCycle *left = nullptr;
      for (const MachineCycle *cycle = innermost;
           cycle && !cycle->contains(use.getParent()->getParent());
           cycle = cycle->getParentCycle())
        left = cycle;
      if (left && latchesScalar(value, *left, registers, constants))
        laterUses.push_back(&use);
    }
  }
  for (MachineOperand *use : laterUses)
    hideBehindCopy(*use);
}

/// `max(y, |y|)` with a clamp is taken for a plain clamp of y
/// (llvm-project#224517).
void workaround::keepMaximumWithModifier(MachineFunction &function) {
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &maximum : block) {
      StringRef name = nameOf(maximum);
      // Each source follows its modifiers.
      if (((name.starts_with("V_MAX_F") && name.ends_with("_e64")) ||
           name == "V_PK_MAX_F16") &&
          maximum.getOperand(2).isReg() &&
          maximum.getOperand(2).isIdenticalTo(maximum.getOperand(4)) &&
          maximum.getOperand(1).getImm() != maximum.getOperand(3).getImm())
        hideBehindCopy(maximum.getOperand(4));
    }
  }
}
