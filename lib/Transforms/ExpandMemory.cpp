// Memory operations that stock MLIR cannot lower for a GPU.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hsaco {

std::optional<int64_t> elementsSpanned(MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  if (offset < 0)
    return std::nullopt;
  uint64_t span = uint64_t(offset) + 1, backwards = 0;
  for (auto [size, stride] : llvm::zip(type.getShape(), strides)) {
    if (size == 0)
      return 0;
    if (size < 0 || ShapedType::isDynamic(stride))
      return std::nullopt;
    uint64_t &reach = stride < 0 ? backwards : span;
    reach = llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, std::abs(stride),
                                                  reach);
  }
  if (backwards > uint64_t(offset))
    return std::nullopt;
  return std::min<uint64_t>(span, INT64_MAX);
}

/// Stock lowering copies strided memrefs with a function of the host's.
static bool expand(memref::CopyOp op, Emitter &b) {
  auto source = dyn_cast<MemRefType>(op.getSource().getType());
  auto target = dyn_cast<MemRefType>(op.getTarget().getType());
  if (!source || !target ||
      (source.getLayout().isIdentity() && target.getLayout().isIdentity()))
    return false;
  b.forEachElement(op.getSource(), [&](ValueRange indices) {
    Value element = memref::LoadOp::create(b, op.getSource(), indices);
    memref::StoreOp::create(b, element, op.getTarget(), indices);
  });
  b.replaceWith({});
  return true;
}

static bool isWorkgroupMemory(MemRefType type) {
  auto number = dyn_cast_or_null<IntegerAttr>(type.getMemorySpace());
  return number ? number.getValue() == WorkgroupSpace
                : gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type);
}

/// Whether a buffer is only viewed, chosen, read and written, in callees too.
/// Nothing can then refer to the buffer of an earlier iteration.
static bool isOnlyAccessed(Value buffer, DenseSet<Value> &seen) {
  if (!seen.insert(buffer).second)
    return true;
  return llvm::all_of(buffer.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto view = dyn_cast<ViewLikeOpInterface>(user))
      return isOnlyAccessed(view.getViewDest(), seen);
    if (auto select = dyn_cast<arith::SelectOp>(user))
      return isOnlyAccessed(select, seen);
    if (isa<scf::YieldOp>(user) &&
        !isa<LoopLikeOpInterface>(user->getParentOp()))
      return isOnlyAccessed(
          user->getParentOp()->getResult(use.getOperandNumber()), seen);
    if (isa<func::CallOp>(user)) {
      auto callee = dyn_cast_or_null<func::FuncOp>(
          cast<CallOpInterface>(user).resolveCallable());
      return callee && !callee.isExternal() &&
             isOnlyAccessed(callee.getArgument(use.getOperandNumber()), seen);
    }
    return isa<memref::DimOp>(user) ||
           (!isa<gpu::AsyncOpInterface>(user) &&
            (hasEffect<MemoryEffects::Read>(user, buffer) ||
             hasEffect<MemoryEffects::Write>(user, buffer)));
  });
}

static bool expand(memref::AllocaOp op, Emitter &b) {
  MemRefType type = op.getType();
  if (op->getNumOperands())
    return false;
  if (isWorkgroupMemory(type)) {
    b.replaceWith(b.workgroupBuffer(type, op.getAlignment().value_or(0)));
    return true;
  }

  // In LLVM an alloca in a loop grows the stack each time round, and one
  // outside the entry block stays out of registers. An scf.while or a branch
  // frees nothing, so a buffer that is passed on may outlive the iteration.
  Operation *outermost = op;
  bool isScoped = false, mayOutliveIteration = false;
  while (true) {
    Operation *parent = outermost->getParentOp();
    if (!parent)
      return false;
    mayOutliveIteration |=
        !isScoped &&
        (!outermost->getBlock()->isEntryBlock() || isa<scf::WhileOp>(parent));
    if (isa<FunctionOpInterface>(parent))
      break;
    isScoped |= parent->hasTrait<OpTrait::AutomaticAllocationScope>();
    outermost = parent;
  }
  if (DenseSet<Value> seen; !mayOutliveIteration || isOnlyAccessed(op, seen))
    op->moveBefore(&outermost->getParentRegion()->front().front());
  return true;
}

static bool expand(memref::AtomicRMWOp op, Emitter &b) {
  if (op.getKind() != arith::AtomicRMWKind::mulf &&
      op.getKind() != arith::AtomicRMWKind::muli)
    return false;
  auto generic =
      memref::GenericAtomicRMWOp::create(b, op.getMemref(), op.getIndices());
  b.setInsertionPointToStart(&generic.getAtomicBody().front());
  memref::AtomicYieldOp::create(
      b, arith::getReductionOp(op.getKind(), b, op.getLoc(),
                               generic.getCurrentValue(), op.getValue()));
  b.replaceWith(generic->getResults());
  return true;
}

/// Stock lowering quietly makes a private declaration a definition.
static bool expand(memref::GlobalOp op, Emitter &b) {
  if (op.isExternal())
    op.setVisibility(isWorkgroupMemory(op.getType())
                         ? SymbolTable::Visibility::Private
                         : SymbolTable::Visibility::Public);
  return true;
}

void populateMemoryExpansions(RewritePatternSet &patterns,
                              ExpansionState &state) {
  addExpansion<memref::CopyOp, memref::AllocaOp, memref::AtomicRMWOp,
               memref::GlobalOp>(
      patterns, [](auto op, Emitter &b) { return expand(op, b); }, &state);
}

} // namespace hsaco
