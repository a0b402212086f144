// Operations on tensors whose effects upstream misses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hsaco {

/// A write at the origin is taken to replace the whole tensor by the shapes
/// alone, whatever its mask and its map. A sum is not seen to be zero.
static bool hideOriginOfPartialWrite(vector::TransferWriteOp op, Emitter &b) {
  if (!isa<TensorType>(op.getShapedType()) || op.getIndices().empty() ||
      op.isMasked() || (!op.getMask() && op.getPermutationMap().isIdentity()))
    return false;
  OpOperand &first = op.getIndicesMutable()[0];
  first.set(arith::AddIOp::create(b, first.get(), b.index(0)));
  return true;
}

/// A write under `vector.mask` is refused if its tensor needs a copy.
static bool unmaskWrite(vector::MaskOp op, Emitter &b) {
  auto write = dyn_cast_if_present<vector::TransferWriteOp>(op.getMaskableOp());
  if (!write || !isa<TensorType>(write.getShapedType()))
    return false;
  write = cast<vector::TransferWriteOp>(b.clone(*write));
  b.setInsertionPoint(write);
  Value mask = op.getMask();
  write.getMaskMutable().assign(
      write.getMask() ? b.bitAnd(mask, write.getMask()) : mask);
  hideOriginOfPartialWrite(write, b);
  b.replaceWith(write.getResult());
  return true;
}

/// The result of a switch is not known to be what it yields; that of an `if`
/// is.
static bool expandSwitch(scf::IndexSwitchOp op, Emitter &b) {
  if (llvm::none_of(op.getResultTypes(), llvm::IsaPred<TensorType>))
    return false;
  auto whole = scf::ExecuteRegionOp::create(b, op.getResultTypes());
  Region *rest = &whole.getRegion();
  for (auto [value, body] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    b.createBlock(rest);
    auto test = scf::IfOp::create(
        b, op.getResultTypes(), b.equal(op.getArg(), b.index(value)),
        /*addThenBlock=*/false, /*addElseBlock=*/false);
    scf::YieldOp::create(b, test.getResults());
    test.getThenRegion().takeBody(body);
    rest = &test.getElseRegion();
  }
  rest->takeBody(op.getDefaultRegion());
  b.replaceWith(whole.getResults());
  return true;
}

/// Only `cf.br` passes tensors on reliably: those of a switch are not tracked,
/// and two edges to one block are rewritten as one.
static bool forwardTensors(BranchOpInterface op, Emitter &b) {
  if (isa<cf::CondBranchOp>(op) && op->getSuccessor(0) != op->getSuccessor(1))
    return false;
  for (BlockOperand &edge : op->getBlockOperands()) {
    Block *target = edge.get();
    if (llvm::none_of(target->getArgumentTypes(), llvm::IsaPred<TensorType>))
      continue;
    MutableOperandRange passed =
        op.getSuccessorOperands(edge.getOperandNumber())
            .getMutableForwardedOperands();
    edge.set(b.createBlock(target));
    cf::BranchOp::create(b, target, passed.getAsOperandRange());
    passed.clear();
  }
  return true;
}

void populateTensorWorkarounds(RewritePatternSet &patterns) {
  addExpansion<cf::CondBranchOp, cf::SwitchOp>(patterns, forwardTensors);
  addExpansion<vector::TransferWriteOp>(patterns, hideOriginOfPartialWrite);
  addExpansion<vector::MaskOp>(patterns, unmaskWrite);
  addExpansion<scf::IndexSwitchOp>(patterns, expandSwitch);
}

/// The body that the parser makes for this operation ignores `cast`.
static bool castAsUnsigned(linalg::BatchReduceMatmulOp op, Emitter &b) {
  if (op.getCast() != linalg::TypeFn::cast_unsigned)
    return false;
  for (Operation &cast : llvm::make_early_inc_range(*op.getBlock())) {
    if (!isa<arith::ExtSIOp, arith::SIToFPOp, arith::FPToSIOp>(cast))
      continue;
    b.setInsertionPoint(&cast);
    cast.getResult(0).replaceAllUsesWith(convertScalarToDtype(
        b, cast.getLoc(), cast.getOperand(0), cast.getResult(0).getType(),
        /*isUnsignedCast=*/true));
    cast.erase();
  }
  return true;
}

void populateLinalgWorkarounds(RewritePatternSet &patterns) {
  addExpansion<linalg::BatchReduceMatmulOp>(patterns, castAsUnsigned);
}

} // namespace hsaco
