// Faults of SIFoldOperands, which propagates copies and constants.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/CodeGen/MachineCycleAnalysis.h"

using namespace llvm;
using namespace hsaco;

/// For a 32-bit scalar or vector instruction, the middle of its name: "OR" for
/// V_OR_B32_e64.
static StringRef wordOperation(const MachineInstr &instruction) {
  StringRef name = nameOf(instruction);
  if (!name.consume_back("_e32"))
    name.consume_back("_e64");
  return name.consume_back("_B32") ? name.drop_front(2) : "";
}

/// The 32 bits from `offset` on, if folding can make a constant of them.
static std::optional<uint32_t> constantWord(const MachineOperand &operand,
                                            unsigned offset = 0,
                                            unsigned depth = 0) {
  constexpr unsigned deepest = 12;
  if (operand.isImm())
    return offset < 64 ? std::optional<uint32_t>(operand.getImm() >> offset)
                       : std::nullopt;
  if (!operand.isReg() || !operand.getReg().isVirtual() || depth == deepest)
    return std::nullopt;
  const MachineRegisterInfo &registers =
      operand.getParent()->getMF()->getRegInfo();
  const TargetRegisterInfo &classes = *registers.getTargetRegisterInfo();
  const MachineInstr *definition = registers.getVRegDef(operand.getReg());
  if (!definition)
    return std::nullopt;
  if (operand.getSubReg())
    offset += classes.getSubRegIdxOffset(operand.getSubReg());
  auto word = [&](unsigned index, unsigned start = 0) {
    return constantWord(definition->getOperand(index), offset - start,
                        depth + 1);
  };

  if (definition->isRegSequence()) {
    for (unsigned index = 1; index < definition->getNumOperands(); index += 2) {
      unsigned part = definition->getOperand(index + 1).getImm();
      unsigned start = classes.getSubRegIdxOffset(part);
      if (offset >= start &&
          offset + 32 <= start + classes.getSubRegIdxSize(part))
        return word(index, start);
    }
    return std::nullopt;
  }
  StringRef operation = wordOperation(*definition);
  if (definition->isCopy() || definition->isMoveImmediate() ||
      operation == "MOV")
    return word(1);
  if (operation == "NOT")
    return transformOptional(word(1), std::bit_not<uint32_t>());
  if (operation == "CNDMASK") {
    // The long encoding has modifiers before each source.
    bool isLong = definition->getNumExplicitOperands() > 3;
    std::optional<uint32_t> no = word(1 + isLong);
    return no && no == word(2 + 2 * isLong) ? no : std::nullopt;
  }
  if (!is_contained({"AND", "OR", "XOR"}, operation))
    return std::nullopt;
  std::optional<uint32_t> left = word(1), right = word(2);
  if (uint32_t absorbing = operation == "OR" ? ~0u : 0;
      operation != "XOR" && (left == absorbing || right == absorbing))
    return absorbing;
  if (!left || !right)
    return std::nullopt;
  return operation == "AND"  ? *left & *right
         : operation == "OR" ? *left | *right
                             : *left ^ *right;
}

/// `or -1, x` is folded to `x`. Such an instruction arises when wide logic is
/// split after the DAG, so it is folded here first.
void workaround::foldOrWithOnes(MachineFunction &function) {
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &logic : make_early_inc_range(block)) {
      if (wordOperation(logic) != "OR" || !logic.allImplicitDefsAreDead() ||
          (constantWord(logic.getOperand(1)) != ~0u &&
           constantWord(logic.getOperand(2)) != ~0u))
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
static bool mayCopy(const MachineInstr &instruction) {
  StringRef operation = wordOperation(instruction);
  if (is_contained({"AND", "OR", "XOR"}, operation))
    return constantWord(instruction.getOperand(1)) ||
           constantWord(instruction.getOperand(2));
  return instruction.isCopy() || instruction.isRegSequence() ||
         instruction.isMoveImmediate() || operation == "MOV";
}

/// Whether `value` is copied, within `cycle`, from a scalar register that the
/// cycle changes.
static bool latchesScalar(Register value, const MachineCycle &cycle,
                          const MachineRegisterInfo &registers) {
  const MachineInstr *definition =
      value.isVirtual() ? registers.getVRegDef(value) : nullptr;
  if (!definition || !cycle.contains(definition->getParent()))
    return false;
  if (!registers.getTargetRegisterInfo()->isDivergentRegClass(
          registers.getRegClass(value)) &&
      !definition->isCopy() && !definition->isRegSequence() &&
      !definition->isMoveImmediate())
    return true;
  if (!mayCopy(*definition))
    return false;
  return any_of(definition->explicit_uses(), [&](const MachineOperand &source) {
    return source.isReg() && latchesScalar(source.getReg(), cycle, registers);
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
      if (left && latchesScalar(value, *left, registers))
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
