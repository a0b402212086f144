// Faults that give an instruction the wrong SCC to read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

using namespace llvm;
using namespace hsaco;

/// SIPreEmitPeephole drops the `s_and vcc, vcc, exec` before a branch on VCC,
/// even if another instruction reads the SCC that it sets
/// (llvm-project#215745). It looks no further back than the last definition of
/// VCC.
void workaround::keepLiveConditionFlag(MachineFunction &function) {
  const TargetRegisterInfo &registers =
      *function.getSubtarget().getRegisterInfo();
  for (MachineBasicBlock &block : function) {
    if (none_of(block.terminators(), [](const MachineInstr &branch) {
          return nameOf(branch).starts_with("S_CBRANCH_VCC");
        }))
      continue;
    for (MachineInstr &mask : make_early_inc_range(block)) {
      if (!nameOf(mask).starts_with("S_AND") || mask.isTerminator() ||
          mask.allImplicitDefsAreDead())
        continue;
      Register result = mask.getOperand(0).getReg();
      if (StringRef(registers.getName(result)).starts_with("VCC"))
        buildAfter(mask, TargetOpcode::KILL).addDef(result).addReg(result);
    }
  }
}

/// A stack address is computed just before its user, with instructions that set
/// SCC, even if the user itself reads SCC (llvm-project#193498, #223789). For a
/// move, LLVM sees that SCC is live.
void workaround::moveStackAddressesOutOfFlagReaders(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &user : block) {
      for (MachineOperand &address : user.explicit_uses()) {
        if (!address.isFI() ||
            !is_contained({"S_CSELECT_B32", "S_ADDC_U32", "S_SUBB_U32"},
                          nameOf(user)))
          continue;
        static const unsigned move =
            findOpcode(*function.getSubtarget().getInstrInfo(), "S_MOV_B32");
        Register held =
            registers.cloneVirtualRegister(user.getOperand(0).getReg());
        buildBefore(user, move).addDef(held).add(address);
        address.ChangeToRegister(held, /*isDef=*/false);
      }
    }
  }
}

/// The comparison of a value with 0 or 1 is replaced by the SCC of the
/// instruction that computes it. For a second comparison, that SCC may then be
/// inverted under the readers of the first.
void workaround::hideValuesComparedTwice(MachineFunction &function) {
  SmallVector<MachineOperand *> repeated;
  for (MachineBasicBlock &block : function) {
    SmallDenseSet<Register> compared;
    for (MachineInstr &comparison : block)
      if (comparison.isCompare() && nameOf(comparison).starts_with("S_CMP") &&
          comparison.getOperand(0).isReg() &&
          !compared.insert(comparison.getOperand(0).getReg()).second)
        repeated.push_back(&comparison.getOperand(0));
  }
  for (MachineOperand *value : repeated)
    hideBehindCopy(*value);
}

/// A scalar addition takes its carry from a lane mask by testing that for zero.
/// Logic on masks can leave bits set in inactive lanes.
void workaround::maskUniformCarries(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  const TargetSubtargetInfo &chip = function.getSubtarget();
  const TargetRegisterInfo &info = *chip.getRegisterInfo();
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &sum : block) {
      if (!sum.isPseudo() || sum.getNumExplicitOperands() != 5 ||
          !is_contained({"S_ADD_CO_PSEUDO", "S_SUB_CO_PSEUDO"}, nameOf(sum)) ||
          !sum.getOperand(4).isReg())
        continue;
      MachineOperand &carry = sum.getOperand(4);
      Register origin = info.lookThruCopyLike(carry.getReg(), &registers);
      StringRef source =
          origin.isVirtual() ? nameOf(*registers.getVRegDef(origin)) : "";
      if (origin.isPhysical() || source.ends_with("_PSEUDO") ||
          source.starts_with("S_CSELECT") || source.starts_with("V_"))
        continue;
      bool isNarrow = chip.checkFeatures("+wavefrontsize32");
      MCRegister exec =
          *find_if(seq(1u, info.getNumRegs()), [&](unsigned number) {
            return StringRef(info.getName(number)) ==
                   (isNarrow ? "EXEC_LO" : "EXEC");
          });
      Register active = registers.cloneVirtualRegister(carry.getReg());
      buildBefore(sum, findOpcode(*chip.getInstrInfo(),
                                  isNarrow ? "S_AND_B32" : "S_AND_B64"))
          .addDef(active)
          .addReg(carry.getReg())
          .addReg(exec);
      carry.setReg(active);
    }
  }
}
