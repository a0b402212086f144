// The mistakes in how device code allocates and accesses memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "ModuleChecker.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {

unsigned ModuleChecker::addressSpace(Type type) {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return pointer.getAddressSpace();
  auto memref = dyn_cast<BaseMemRefType>(type);
  if (!memref || !memref.getMemorySpace())
    return FlatSpace;
  if (auto space = dyn_cast<gpu::AddressSpaceAttr>(memref.getMemorySpace())) {
    if (space.getValue() == gpu::AddressSpace::Workgroup)
      return WorkgroupSpace;
    return space.getValue() == gpu::AddressSpace::Private ? PrivateSpace
                                                          : GlobalSpace;
  }
  if (isa<amdgpu::AddressSpaceAttr>(memref.getMemorySpace()))
    return GlobalSpace;
  return getConstantIntValue(memref.getMemorySpace()).value_or(~0u);
}

static bool isOnChip(unsigned space) {
  return space == WorkgroupSpace || space == PrivateSpace;
}

void ModuleChecker::refuseHeap(Operation *op) {
  refuse(op) << "'" << op->getName()
             << "' needs a heap, which a kernel does not have; use "
                "'memref.alloca', a workgroup attribution or a buffer "
                "from the host";
}

static uint64_t elementBytes(MemRefType type) {
  Type scalar = getElementTypeOrSelf(type.getElementType());
  uint64_t bytes = scalar.isIntOrFloat()
                       ? llvm::divideCeil(scalar.getIntOrFloatBitWidth(), 8)
                       : 8;
  if (auto vector = dyn_cast<VectorType>(type.getElementType()))
    bytes *= vector.getNumElements();
  return bytes;
}

/// A buffer resource's size and offsets wrap around at 32 bits.
void ModuleChecker::checkBuffer(Operation *op, MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  uint64_t elements = 1;
  for (auto [size, stride] : llvm::zip(type.getShape(), strides))
    if (size > 0 && stride > 0)
      elements =
          llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, stride, elements);
  auto cast = dyn_cast<amdgpu::FatRawBufferCastOp>(op);
  if (cast && !cast.getResetOffset() && offset > 0)
    elements = llvm::SaturatingAdd<uint64_t>(elements, offset);
  uint64_t bytes = llvm::SaturatingMultiply(elements, elementBytes(type));
  if (!llvm::isUInt<32>(bytes) && !(cast && cast.getValidBytes()))
    refuse(op) << "'" << op->getName() << "' makes a buffer of " << type
               << ", which spans " << bytes
               << " bytes, but a buffer must be under 4 GiB; take a subview";
}

/// These operations move bytes, and would take the elements to be packed.
void ModuleChecker::checkWholeBytes(Operation *op, MemRefType type) {
  if (!fillsItsBytes(type.getElementType()))
    refuse(op) << "'" << op->getName() << "' cannot access " << type
               << ", each of whose elements is padded to whole bytes; keep "
                  "packed values in a memref of i8, and use 'vector.bitcast'";
}

/// LLVM checks the totals against the chip's limits, but counts in 32 bits.
void ModuleChecker::checkSize(Operation *op, MemRefType type, unsigned space) {
  if (!type.hasStaticShape())
    return;
  uint64_t bytes = elementBytes(type);
  for (uint64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply(bytes, size);
  if (llvm::isUInt<31>(bytes))
    return;
  InFlightDiagnostic error = refuse(op);
  error << type << " needs " << bytes << " bytes of ";
  if (space == WorkgroupSpace)
    error << "workgroup memory (LDS), over the limit of "
          << target.chip().maxLdsBytes();
  else if (space == PrivateSpace)
    error << "stack (private memory) per thread, over the limit of "
          << target.chip().maxPrivateBytes(target.waveSize());
  else
    error << "a code object, over the limit of 2 GiB; pass a buffer from the "
             "host";
}

void ModuleChecker::checkAttributions(gpu::GPUFuncOp function) {
  auto check = [&](ArrayRef<BlockArgument> buffers, StringRef kind,
                   unsigned space) {
    for (Value buffer : buffers) {
      auto type = cast<MemRefType>(buffer.getType());
      if (!type.hasStaticShape())
        refuse(function) << "the " << kind << " attribution " << type
                         << " needs a static shape";
      else if (!type.getLayout().isIdentity() && !elementsSpanned(type))
        refuse(function) << "the " << kind << " attribution " << type
                         << " needs static strides, and an offset that puts no "
                            "element before the start";
      else if (type.getMemorySpace() && addressSpace(type) != space)
        refuse(function) << "the " << kind << " attribution " << type
                         << " is in another address space";
      else if (!type.getLayout().isIdentity())
        type = MemRefType::get(*elementsSpanned(type), type.getElementType());
      checkSize(function, type, space);
    }
  };
  check(function.getWorkgroupAttributions(), "workgroup", WorkgroupSpace);
  check(function.getPrivateAttributions(), "private", PrivateSpace);
}

/// LLVM would delete a write to constant memory without a word.
void ModuleChecker::checkWrite(Operation *op) {
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  for (Value operand : op->getOperands()) {
    if (!effects || !isa<MemRefType>(operand.getType()))
      continue;
    Value base = operand;
    while (auto view = base.getDefiningOp<ViewLikeOpInterface>())
      base = view.getViewSource();
    auto get = base.getDefiningOp<memref::GetGlobalOp>();
    auto global = get ? symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
                            get, get.getNameAttr())
                      : nullptr;
    bool isConstant = (global && global.getConstant()) ||
                      addressSpace(operand.getType()) == ConstantSpace;
    if (isConstant && effects.getEffectOnValue<MemoryEffects::Write>(operand))
      refuse(op) << "'" << op->getName() << "' writes to constant "
                 << (global ? "global '" + global.getSymName() + "'"
                            : Twine("memory"));
  }
}

void ModuleChecker::checkAlloca(Operation *op, MemRefType type) {
  unsigned space = addressSpace(type);
  checkSize(op, type, space == WorkgroupSpace ? WorkgroupSpace : PrivateSpace);
  if (space == WorkgroupSpace && op->getNumOperands())
    refuse(op) << "'" << op->getName()
               << "' of workgroup memory needs a static size; use "
                  "'gpu.dynamic_shared_memory' for one that the launch sets";
  else if (space != FlatSpace && !isOnChip(space))
    refuse(op) << "'memref.alloca' cannot allocate " << type
               << ": the stack is private memory";
}

/// Whether a memref, or a view of it, is stored or passed out of its block.
static bool leavesItsBlock(Value memref) {
  return llvm::any_of(memref.getUsers(), [&](Operation *user) {
    if (auto store = dyn_cast<memref::StoreOp>(user))
      return store.getValue() == memref;
    return user->hasTrait<OpTrait::IsTerminator>() ||
           llvm::any_of(user->getResults(), [](Value result) {
             return isa<BaseMemRefType>(result.getType()) &&
                    leavesItsBlock(result);
           });
  });
}

/// It becomes an alloca, which gives the same memory each time that it runs.
void ModuleChecker::checkAlloc(memref::AllocOp op) {
  if (!isOnChip(addressSpace(op.getType())))
    return refuseHeap(op);
  checkAlloca(op, op.getType());
  bool runsOnce = isKernel(op->getParentOp()) && op->getBlock()->isEntryBlock();
  if (!runsOnce && leavesItsBlock(op))
    refuse(op) << "this buffer outlives the block that allocates it, which "
                  "needs a heap; allocate it at the start of the kernel";
}

void ModuleChecker::checkGlobal(Operation *op, unsigned space,
                                bool hasInitialValue) {
  StringRef name = SymbolTable::getSymbolName(op).getValue();
  if (space == PrivateSpace)
    refuse(op) << "global '" << name
               << "' cannot be in private memory; use 'memref.alloca'";
  else if (space == WorkgroupSpace && hasInitialValue)
    refuse(op)
        << "global '" << name
        << "' is in workgroup memory (LDS), which cannot have an initial value";
}

void ModuleChecker::checkMemory(Operation *op) {
  checkWrite(op);
  TypeSwitch<Operation *>(op)
      .Case([&](memref::AllocOp alloc) { checkAlloc(alloc); })
      .Case<memref::ReallocOp, gpu::AllocOp>(
          [&](Operation *) { refuseHeap(op); })
      .Case([&](memref::DeallocOp dealloc) {
        if (refused.contains(dealloc.getMemref().getDefiningOp()))
          refused.insert(op);
        else if (!isOnChip(addressSpace(dealloc.getMemref().getType())))
          refuseHostOp(op, ", since a kernel has no heap");
      })
      .Case([&](memref::CopyOp) {
        if (llvm::any_of(op->getOperandTypes(),
                         llvm::IsaPred<UnrankedMemRefType>))
          refuse(op) << "'memref.copy' in a kernel needs ranked memrefs";
      })
      .Case([&](memref::AllocaOp alloca) { checkAlloca(op, alloca.getType()); })
      .Case([&](memref::MemorySpaceCastOp cast) {
        unsigned from = addressSpace(cast.getSource().getType()),
                 to = addressSpace(cast.getType());
        if (from != to && from != FlatSpace && to != FlatSpace &&
            (isOnChip(from) || isOnChip(to)))
          refuse(op) << "cannot cast " << cast.getSource().getType() << " to "
                     << cast.getType()
                     << ": these address spaces are different memories";
      })
      .Case([&](gpu::GPUFuncOp function) { checkAttributions(function); })
      .Case([&](memref::GlobalOp global) {
        checkSize(op, global.getType(), addressSpace(global.getType()));
        checkGlobal(op, addressSpace(global.getType()),
                    !global.isExternal() && !global.isUninitialized());
      })
      .Case([&](LLVM::GlobalOp global) {
        if (global.getThreadLocal_())
          refuse(op) << "global '" << global.getSymName()
                     << "' cannot be thread-local on a GPU";
        checkGlobal(op, global.getAddrSpace(), !!global.getValueOrNull());
      })
      .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>([&](Operation *) {
        Type type = op->getResult(0).getType();
        if (type.isIntOrFloat() &&
            !llvm::is_contained({8u, 16u, 32u, 64u},
                                type.getIntOrFloatBitWidth()))
          refuse(op) << "'" << op->getName() << "' on " << type
                     << ": atomics have 8, 16, 32 or 64 bits";
      })
      .Case([&](amdgpu::FatRawBufferCastOp cast) {
        checkBuffer(op, cast.getSource().getType());
        if (!cast.getValidBytes())
          checkWholeBytes(op, cast.getSource().getType());
      })
      .Case<amdgpu::RawBufferLoadOp, amdgpu::RawBufferStoreOp,
            amdgpu::RawBufferAtomicCmpswapOp, amdgpu::RawBufferAtomicFaddOp,
            amdgpu::RawBufferAtomicFmaxOp, amdgpu::RawBufferAtomicSmaxOp,
            amdgpu::RawBufferAtomicUminOp>([&](auto access) {
        checkBuffer(op, access.getMemref().getType());
        checkWholeBytes(op, access.getMemref().getType());
      })
      .Case([&](amdgpu::GatherToLDSOp gather) {
        checkWholeBytes(op, gather.getSrc().getType());
      });
}

} // namespace hsaco
