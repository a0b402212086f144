// Sorts the memrefs of host code into classes that may share memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferClasses.h"
#include "Transforms/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hsaco {

static bool isMemRef(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

SmallVector<Value> buffersOfLaunch(Operation *launch) {
  SetVector<Value> used(launch->operand_begin(), launch->operand_end());
  getUsedValuesDefinedAbove(launch->getRegions(), used);
  return llvm::filter_to_vector(used, isMemRef);
}

void BufferClasses::join(ValueRange values) {
  Value first;
  for (Value value : llvm::make_filter_range(values, isMemRef))
    classes.unionSets(first = first ? first : value, value);
}

void BufferClasses::note(ValueRange values, unsigned facts) {
  for (Value value : llvm::make_filter_range(values, isMemRef))
    noted.emplace_back(value, facts);
}

void BufferClasses::visitCall(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  auto callee = call ? symbols.lookupNearestSymbolFrom<func::FuncOp>(
                           op, call.getCalleeAttr())
                     : nullptr;
  if (!callee || callee.isExternal()) {
    note(op->getOperands(), AccessedByHost);
    return note(op->getResults(), AccessedByHost | Immovable);
  }
  for (auto [given, taken] :
       llvm::zip(op->getOperands(), callee.getArguments()))
    join({given, taken});
  for (auto exit : callee.getOps<func::ReturnOp>())
    for (auto [given, taken] : llvm::zip(exit.getOperands(), op->getResults()))
      join({given, taken});
}

void BufferClasses::visitFunction(Operation *op) {
  auto function = cast<FunctionOpInterface>(op);
  auto name = FlatSymbolRefAttr::get(function.getNameAttr());
  bool hasUnseenCallers = op->hasAttr("llvm.emit_c_interface") ||
                          addressTaken.contains(name) || !called.contains(name);
  if (function.isExternal() || !hasUnseenCallers)
    return;
  note(function.getArguments(), AccessedByHost | Immovable);
  for (auto exit : function.getFunctionBody().getOps<func::ReturnOp>())
    note(exit.getOperands(), AccessedByHost | Immovable);
}

/// Upstream's deallocation compares addresses, also by way of an array.
static bool isOnlyCompared(memref::ExtractAlignedPointerAsIndexOp op) {
  return llvm::all_of(op->getUsers(),
                      llvm::IsaPred<arith::CmpIOp, memref::StoreOp>);
}

void BufferClasses::visit(Operation *op) {
  if (isa<gpu::LaunchOp, gpu::LaunchFuncOp>(op))
    return note(buffersOfLaunch(op), UsedByKernel);
  if (isa<gpu::HostRegisterOp>(op))
    return note(op->getOperands(), Registered);
  if (isa<FunctionOpInterface>(op))
    return visitFunction(op);
  if (isa<CallOpInterface>(op))
    return visitCall(op);
  if (auto alloc = dyn_cast<memref::AllocOp>(op))
    return note(op->getResults(), alloc.getType().getLayout().isIdentity() &&
                                          !alloc.getType().getMemorySpace()
                                      ? 0
                                      : Immovable);
  if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
    auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
        op, get.getNameAttr());
    return note(op->getResults(), global.getConstant() ? 0 : Immovable);
  }
  if (auto address = dyn_cast<memref::ExtractAlignedPointerAsIndexOp>(op))
    return note(op->getOperands(),
                isOnlyCompared(address) ? 0 : AccessedByHost | Immovable);
  if (isa<memref::CopyOp, memref::DeallocOp>(op))
    return note(
        op->getOperands(),
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedMemRefType>)
            ? AccessedByHost | Immovable
            : 0);
  if (isa<func::ReturnOp, gpu::AllocOp, gpu::DeallocOp, gpu::MemcpyOp,
          gpu::MemsetOp, memref::DimOp, memref::RankOp>(op))
    return;

  bool passesOn =
      isa<ViewLikeOpInterface, arith::SelectOp, RegionBranchOpInterface,
          memref::ExtractStridedMetadataOp, memref::TransposeOp>(op) ||
      op->hasTrait<OpTrait::IsTerminator>();
  if (!passesOn) {
    note(op->getOperands(), AccessedByHost);
    // A memref that is kept in memory, or cast to another type, is lost to
    // view.
    if (auto store = dyn_cast<memref::StoreOp>(op))
      note(store.getValue(), Immovable);
    else if (isa<UnrealizedConversionCastOp, memref::ReallocOp>(op))
      note(op->getOperands(), Immovable);
    return note(op->getResults(), AccessedByHost | Immovable);
  }
  if (auto reshape = dyn_cast<memref::ReshapeOp>(op))
    note(reshape.getShape(), AccessedByHost);
  SmallVector<Value> related(op->getOperands());
  llvm::append_range(related, op->getResults());
  for (Block *successor : op->getSuccessors())
    llvm::append_range(related, successor->getArguments());
  for (Region &region : op->getRegions()) {
    llvm::append_range(related,
                       region.empty() ? ValueRange() : region.getArguments());
    for (Block &block : region)
      if (block.mightHaveTerminator())
        llvm::append_range(related, block.getTerminator()->getOperands());
  }
  join(related);
}

BufferClasses::BufferClasses(ModuleOp program) {
  program.walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op))
      called.insert(call.getCalleeAttr());
    else if (auto address = dyn_cast<func::ConstantOp>(op))
      addressTaken.insert(address.getValueAttr());
  });
  walkOwnCode(program, [&](Operation *op) {
    visit(op);
    return isa<gpu::LaunchOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  for (auto [memref, facts] : noted)
    factsOfLeader[leaderOf(memref)] |= facts;
}

} // namespace hsaco
