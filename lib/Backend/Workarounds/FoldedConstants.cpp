// Foresees the constants that SIFoldOperands will find in machine code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FoldedConstants.h"
#include "MachineCode.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco;

StringRef hsaco::wordOperation(const MachineInstr &instruction) {
  StringRef name = nameOf(instruction);
  if (!name.consume_back("_e32"))
    name.consume_back("_e64");
  return name.consume_back("_B32") || name.consume_back("_I32")
             ? name.drop_front(2)
             : "";
}

static std::optional<uint32_t> compute(StringRef operation, uint32_t left,
                                       uint32_t right) {
  if (operation.consume_back("REV"))
    std::swap(left, right);
  unsigned amount = right % 32;
  return StringSwitch<std::optional<uint32_t>>(operation)
      .Case("AND", left & right)
      .Case("OR", left | right)
      .Case("XOR", left ^ right)
      .Case("NAND", ~(left & right))
      .Case("NOR", ~(left | right))
      .Case("XNOR", ~(left ^ right))
      .Case("ANDN2", left & ~right)
      .Case("ORN2", left | ~right)
      .Case("LSHL", left << amount)
      .Case("LSHR", left >> amount)
      .Case("ASHR", uint32_t(int32_t(left) >> amount))
      .Default(std::nullopt);
}

FoldedConstants::FoldedConstants(MachineFunction &function)
    : registers(function.getRegInfo()) {
  // In this order each definition comes before its uses.
  for (const MachineBasicBlock *block :
       ReversePostOrderTraversal<MachineFunction *>(&function))
    for (const MachineInstr &instruction : *block)
      if (std::optional<uint32_t> result = evaluate(instruction))
        results[instruction.getOperand(0).getReg()] = *result;
}

std::optional<uint32_t>
FoldedConstants::evaluate(const MachineInstr &instruction) const {
  StringRef operation = wordOperation(instruction);
  unsigned operands = instruction.getNumExplicitOperands();
  if (operation.empty() || instruction.getNumExplicitDefs() != 1 ||
      operands < 2)
    return std::nullopt;
  auto source = [&](unsigned index) {
    return word(instruction.getOperand(index));
  };
  if (is_contained({"MOV", "READLANE", "READFIRSTLANE"}, operation) ||
      operation.starts_with("ACCVGPR_"))
    return source(1);
  if (operation == "NOT")
    return transformOptional(source(1), std::bit_not<uint32_t>());
  if (operation == "CNDMASK") {
    // The long encoding has modifiers before each source.
    bool isLong = operands > 3;
    std::optional<uint32_t> no = source(1 + isLong);
    return no && no == source(2 + 2 * isLong) ? no : std::nullopt;
  }
  if (operands != 3)
    return std::nullopt;
  std::optional<uint32_t> left = source(1), right = source(2);
  if (operation == "AND" && (left == 0u || right == 0u))
    return 0u;
  if (operation == "OR" && (left == ~0u || right == ~0u))
    return ~0u;
  return left && right ? compute(operation, *left, *right) : std::nullopt;
}

std::optional<uint32_t> FoldedConstants::word(const MachineOperand &operand,
                                              unsigned offset) const {
  if (operand.isImm())
    return offset < 64 ? std::optional<uint32_t>(operand.getImm() >> offset)
                       : std::nullopt;
  if (!operand.isReg() || !operand.getReg().isVirtual())
    return std::nullopt;
  const TargetRegisterInfo &classes = *registers.getTargetRegisterInfo();
  if (operand.getSubReg())
    offset += classes.getSubRegIdxOffset(operand.getSubReg());
  if (auto known = results.find(operand.getReg());
      known != results.end() && !offset)
    return known->second;
  const MachineInstr *definition = registers.getVRegDef(operand.getReg());
  if (!definition)
    return std::nullopt;
  if (definition->isCopy() || definition->isMoveImmediate())
    return word(definition->getOperand(1), offset);
  if (!definition->isRegSequence())
    return std::nullopt;
  for (unsigned index = 1; index < definition->getNumOperands(); index += 2) {
    unsigned part = definition->getOperand(index + 1).getImm();
    unsigned start = classes.getSubRegIdxOffset(part);
    if (offset >= start &&
        offset + 32 <= start + classes.getSubRegIdxSize(part))
      return word(definition->getOperand(index), offset - start);
  }
  return std::nullopt;
}
