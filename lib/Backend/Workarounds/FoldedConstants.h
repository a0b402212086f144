// Foresees the constants that SIFoldOperands will find in machine code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_FOLDEDCONSTANTS_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_FOLDEDCONSTANTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"

#include <optional>

namespace hsaco {

/// For a 32-bit scalar or vector instruction, the middle of its name: "OR" for
/// V_OR_B32_e64.
llvm::StringRef wordOperation(const llvm::MachineInstr &instruction);

/// It must know every fold of that pass's `tryConstantFoldOp`: a constant that
/// it misses escapes the workarounds.
class FoldedConstants {
public:
  explicit FoldedConstants(llvm::MachineFunction &function);

  /// The 32 bits from `offset` on, if folding can make a constant of them.
  std::optional<uint32_t> word(const llvm::MachineOperand &operand,
                               unsigned offset = 0) const;

private:
  std::optional<uint32_t> evaluate(const llvm::MachineInstr &instruction) const;

  const llvm::MachineRegisterInfo &registers;
  llvm::DenseMap<llvm::Register, uint32_t> results;
};

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_FOLDEDCONSTANTS_H
