// Faults in operations across lanes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace hsaco;

/// Whether `user` is a plain commutative operation on two registers, as the
/// steps of a reduction are.
static bool takesDppSafely(const MachineInstr &user) {
  StringRef name = nameOf(user);
  if (!name.consume_back("_e32") && !name.consume_back("_e64"))
    return false;
  auto [operation, type] = name.drop_front(2).split('_');
  auto isRegister = [](const MachineOperand &each) { return each.isReg(); };
  return is_contained({"ADD", "MUL", "MIN", "MAX", "AND", "OR", "XOR"},
                      operation) &&
         is_contained({"U32", "I32", "B32", "F32", "F16"}, type) &&
         count_if(user.explicit_uses(), isRegister) == 2 &&
         all_of(user.explicit_uses(), [&](const MachineOperand &each) {
           return isRegister(each) || (each.isImm() && each.getImm() == 0);
         });
}

/// GCNDPPCombine folds a DPP move into instructions that have no DPP form
/// (llvm-project#222216), that permute their other operand (#216835), that then
/// have an illegal constant, or for which it assumes a wrong identity.
void workaround::limitDppCombining(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  SmallVector<MachineOperand *> unsafe;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &move : block)
      if (move.isConvergent() && nameOf(move).starts_with("V_MOV_B") &&
          nameOf(move).contains_insensitive("dpp"))
        for (MachineOperand &use :
             registers.use_nodbg_operands(move.getOperand(0).getReg()))
          if (!takesDppSafely(*use.getParent()))
            unsafe.push_back(&use);
  for (MachineOperand *use : unsafe)
    hideBehindCopy(*use);
}

/// The sum of a constant over a wave is folded to that constant.
void workaround::hideSummedConstant(Instruction &instruction) {
  auto *sum = dyn_cast<IntrinsicInst>(&instruction);
  if (!sum || !is_contained({Intrinsic::amdgcn_wave_reduce_add,
                             Intrinsic::amdgcn_wave_reduce_sub,
                             Intrinsic::amdgcn_wave_reduce_xor},
                            sum->getIntrinsicID()))
    return;
  // Any operand may turn out to be constant.
  Type *type = sum->getType();
  auto *copy = InlineAsm::get(FunctionType::get(type, type, /*isVarArg=*/false),
                              "", "=v,0", /*hasSideEffects=*/false);
  sum->setOperand(0, IRBuilder<>(sum).CreateCall(copy, sum->getOperand(0)));
}
