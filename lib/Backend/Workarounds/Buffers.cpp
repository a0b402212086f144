// Faults in accesses through buffer descriptors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace hsaco;

/// SILoadStoreOptimizer merges neighbouring accesses, although one that starts
/// before its buffer is out of bounds as a whole: `x[-1] + x[0]` gives 0. It
/// merges only those that have their offset in one register.
void workaround::keepBufferAccessesApart(MachineFunction &function) {
  SmallVector<MachineOperand *> offsets;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &access : block)
      if (StringRef name = nameOf(access);
          (name.starts_with("BUFFER_LOAD_DWORD") ||
           name.starts_with("BUFFER_STORE_DWORD")) &&
          name.contains("OFFEN") && !name.contains("LDS") &&
          access.getOperand(1).isReg())
        offsets.push_back(&access.getOperand(1));
  if (!offsets.empty() &&
      !function.getSubtarget().checkFeatures("+relaxed-buffer-oob-mode"))
    for (MachineOperand *offset : offsets)
      hideBehindCopy(*offset);
}

/// The optimiser merges neighbouring elements of a buffer with the same result.
bool workaround::accessesBufferElements(const Function &function) {
  return any_of(instructions(function), [](const Instruction &access) {
    return isa<LoadInst, StoreInst>(access) &&
           getLoadStoreAddressSpace(&access) == AMDGPUAS::BUFFER_FAT_POINTER &&
           !getLoadStoreType(&access)->isVectorTy();
  });
}

/// AMDGPULowerBufferFatPointers does not say whether a weak exchange succeeded.
/// On this hardware a strong one is the same instruction.
void workaround::strengthenExchange(Instruction &instruction) {
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    exchange->setWeak(false);
}

/// That pass also steps through an array without the padding of its elements.
void workaround::splitArrayInBuffer(Instruction &instruction) {
  if (!isa<LoadInst, StoreInst>(instruction) ||
      getLoadStoreAddressSpace(&instruction) != AMDGPUAS::BUFFER_FAT_POINTER ||
      !getLoadStoreType(&instruction)->isAggregateType())
    return;
  Type *type = getLoadStoreType(&instruction);
  IRBuilder<> builder(&instruction);
  Value *loaded = PoisonValue::get(type);
  for (unsigned index = 0;
       Type *element = ExtractValueInst::getIndexedType(type, index); ++index) {
    Value *place = builder.CreateConstGEP2_32(
        type, getLoadStorePointerOperand(&instruction), 0, index);
    Align align =
        std::min(getLoadStoreAlignment(&instruction),
                 instruction.getDataLayout().getABITypeAlign(element));
    Instruction *part = nullptr;
    if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      part = builder.CreateAlignedStore(
          builder.CreateExtractValue(store->getValueOperand(), index), place,
          align, store->isVolatile());
    } else {
      part = builder.CreateAlignedLoad(element, place, align,
                                       instruction.isVolatile());
      loaded = builder.CreateInsertValue(loaded, part, index);
    }
    splitArrayInBuffer(*part);
  }
  if (isa<LoadInst>(instruction))
    instruction.replaceAllUsesWith(loaded);
  instruction.eraseFromParent();
}

/// CodeGenPrepare makes a cast of an offset of zero, which that pass makes
/// invalid. Only at level 0 does one get so far.
void workaround::dropZeroOffsetInBuffer(Instruction &instruction) {
  auto *address = dyn_cast<GetElementPtrInst>(&instruction);
  if (address && address->getAddressSpace() == AMDGPUAS::BUFFER_FAT_POINTER &&
      address->hasAllZeroIndices() &&
      address->getType() == address->getPointerOperandType()) {
    address->replaceAllUsesWith(address->getPointerOperand());
    address->eraseFromParent();
  }
}

/// No instruction is selected to exchange an f64 in a buffer.
void workaround::exchangeDoubleAsInteger(Instruction &instruction) {
  auto *exchange = dyn_cast<AtomicRMWInst>(&instruction);
  if (!exchange || exchange->getOperation() != AtomicRMWInst::Xchg ||
      !exchange->getType()->isDoubleTy() ||
      exchange->getPointerAddressSpace() != AMDGPUAS::BUFFER_FAT_POINTER)
    return;
  IRBuilder<> builder(exchange);
  Instruction *ofBits = exchange->clone();
  ofBits->setOperand(1, builder.CreateBitCast(exchange->getValOperand(),
                                              builder.getInt64Ty()));
  ofBits->mutateType(builder.getInt64Ty());
  exchange->replaceAllUsesWith(
      builder.CreateBitCast(builder.Insert(ofBits), exchange->getType()));
  exchange->eraseFromParent();
}
