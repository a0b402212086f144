// Expands masked loads, stores, gathers and scatters of long vectors as loops.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MaskedAccesses.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

// Beyond this, the lanes' conditions no longer fit in scalar registers.
static constexpr unsigned longestUnrolled = 32;

namespace {
class MaskedAccess {
public:
  explicit MaskedAccess(IntrinsicInst &call)
      : call(call), isLoad(!call.getType()->isVoidTy()),
        address(call.getArgOperand(isLoad ? 0 : 1)),
        mask(call.getArgOperand(isLoad ? 1 : 2)),
        data(call.getArgOperand(isLoad ? 2 : 0)),
        type(cast<FixedVectorType>(data->getType())),
        align(call.getParamAlign(isLoad ? 0 : 1).valueOrOne()), b(&call) {}

  bool needsLoop() const {
    return type->getNumElements() > longestUnrolled && !isa<Constant>(mask) &&
           address->getType()->getPointerAddressSpace() <=
               AMDGPUAS::PRIVATE_ADDRESS &&
           call.getDataLayout().getTypeAllocSizeInBits(element()) ==
               call.getDataLayout().getTypeSizeInBits(element());
  }
  void expand();

private:
  Type *element() const { return type->getElementType(); }
  bool isContiguous() const { return address->getType()->isPointerTy(); }
  Value *copyToStack(Value *vector);
  Value *loadLane(Type *laneType, Value *buffer, Value *lane) {
    return b.CreateLoad(laneType, b.CreateGEP(laneType, buffer, lane));
  }
  Value *accessInLoop(Instruction *before);

  IntrinsicInst &call;
  bool isLoad;
  Value *address, *mask, *data;
  FixedVectorType *type;
  Align align;
  IRBuilder<> b;
  SmallVector<Value *> buffers;
};
} // namespace

Value *MaskedAccess::copyToStack(Value *vector) {
  constexpr Align stackAlign = Align::Constant<16>();
  // A vector type would be padded to a power of two.
  Type *array = ArrayType::get(vector->getType()->getScalarType(),
                               type->getNumElements());
  Value *buffer = buffers.emplace_back(
      new AllocaInst(array, AMDGPUAS::PRIVATE_ADDRESS, nullptr, stackAlign, "",
                     call.getFunction()->getEntryBlock().begin()));
  b.CreateLifetimeStart(buffer);
  b.CreateAlignedStore(vector, buffer, stackAlign);
  return buffer;
}

/// Returns the loaded vector, if any.
Value *MaskedAccess::accessInLoop(Instruction *before) {
  b.SetInsertPoint(before);
  Value *values = copyToStack(data);
  Value *flags =
      copyToStack(b.CreateZExt(mask, VectorType::get(b.getInt8Ty(), type)));
  Value *pointers = isContiguous() ? nullptr : copyToStack(address);

  auto [body, lane] = SplitBlockAndInsertSimpleForLoop(
      b.getInt32(type->getNumElements()), before->getIterator());
  b.SetInsertPoint(body);
  b.SetCurrentDebugLocation(call.getDebugLoc());
  Value *isOn = b.CreateIsNotNull(loadLane(b.getInt8Ty(), flags, lane));
  b.SetInsertPoint(SplitBlockAndInsertIfThen(isOn, body, false));
  b.SetCurrentDebugLocation(call.getDebugLoc());
  Value *from =
      pointers ? loadLane(address->getType()->getScalarType(), pointers, lane)
               : b.CreateGEP(element(), address, lane);
  Value *to = b.CreateGEP(element(), values, lane);
  if (!isLoad)
    std::swap(from, to);
  Align ofLane =
      commonAlignment(align, call.getDataLayout().getTypeAllocSize(element()));
  b.CreateAlignedStore(b.CreateAlignedLoad(element(), from, ofLane), to,
                       ofLane);

  b.SetInsertPoint(before);
  Value *loaded = isLoad ? b.CreateAlignedLoad(type, values, ofLane) : nullptr;
  for (Value *buffer : buffers)
    b.CreateLifetimeEnd(buffer);
  return loaded;
}

void MaskedAccess::expand() {
  Instruction *whole = nullptr, *partial = &call;
  if (isContiguous())
    SplitBlockAndInsertIfThenElse(b.CreateAndReduce(mask), &call, &whole,
                                  &partial);
  Value *loaded = accessInLoop(partial);
  if (whole) {
    b.SetInsertPoint(whole);
    if (isLoad) {
      PHINode *merged = PHINode::Create(type, 2, "", call.getIterator());
      merged->addIncoming(loaded, partial->getParent());
      merged->addIncoming(b.CreateAlignedLoad(type, address, align),
                          whole->getParent());
      loaded = merged;
    } else {
      b.CreateAlignedStore(data, address, align);
    }
  }
  if (isLoad)
    call.replaceAllUsesWith(loaded);
  call.eraseFromParent();
}

void hsaco::expandLongMaskedAccesses(Function &function) {
  SmallVector<IntrinsicInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call &&
        is_contained({Intrinsic::masked_load, Intrinsic::masked_store,
                      Intrinsic::masked_gather, Intrinsic::masked_scatter},
                     call->getIntrinsicID()))
      calls.push_back(call);
  // From the end, so that no instruction moves to a new block twice.
  for (IntrinsicInst *call : reverse(calls))
    if (MaskedAccess access(*call); access.needsLoop())
      access.expand();
}
