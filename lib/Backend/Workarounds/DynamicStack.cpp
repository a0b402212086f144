// A fault in the address of an alloca that is made at run time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace hsaco;

/// Without flat scratch, the stack pointer counts the bytes of a whole wave. A
/// dynamic alloca returns it as it is, and some accesses then take it for that
/// and others for the offset of one lane.
void workaround::unscaleDynamicAllocas(Function &function,
                                       const TargetMachine &machine) {
  for (Instruction &instruction : instructions(function)) {
    auto *alloca = dyn_cast<AllocaInst>(&instruction);
    if (!alloca || alloca->isStaticAlloca())
      continue;
    const TargetSubtargetInfo &chip = *machine.getSubtargetImpl(function);
    if (chip.checkFeatures("+architected-flat-scratch") ||
        chip.checkFeatures("+enable-flat-scratch"))
      return;
    IRBuilder<> b(alloca->getNextNode());
    Value *ofWave = b.CreatePtrToInt(alloca, b.getInt32Ty());
    Value *ofLane = b.CreateIntToPtr(
        b.CreateLShr(ofWave, chip.checkFeatures("+wavefrontsize32") ? 5 : 6),
        alloca->getType());
    alloca->replaceUsesWithIf(ofLane, [&](Use &use) {
      return use.getUser() != ofWave &&
             !cast<Instruction>(use.getUser())->isLifetimeStartOrEnd();
    });
  }
}
