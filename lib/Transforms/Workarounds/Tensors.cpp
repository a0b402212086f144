// Tensors that upstream's bufferization would lose or overwrite.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace hsaco {

/// A write at the origin is taken to replace the whole tensor by the shapes
/// alone, whatever its mask and its map. A sum is not seen to be zero.
static bool hideOriginOfPartialWrite(vector::TransferWriteOp op, Emitter &b) {
  if (!isa<TensorType>(op.getShapedType()) || op.getIndices().empty() ||
      (!op.getMask() && op.getPermutationMap().isIdentity()))
    return false;
  OpOperand &first = op.getIndicesMutable()[0];
  first.set(arith::AddIOp::create(b, first.get(), b.index(0)));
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

void populateTensorWorkarounds(RewritePatternSet &patterns) {
  addExpansion<vector::TransferWriteOp>(patterns, hideOriginOfPartialWrite);
  addExpansion<scf::IndexSwitchOp>(patterns, expandSwitch);
}

namespace {
/// The uses of tensors that the analysis misjudges, unless they get a copy.
struct NeededCopies {
  void findUnreadOutputs(linalg::LinalgOp op);
  void findSliceOfEarlierTurn(tensor::InsertSliceOp op);
  void findSharedResults(Operation *terminator);

  OneShotAnalysisState &state;
  SmallVector<OpOperand *> uses;
};
} // namespace

/// The output of `linalg.map` is taken to be unread even if it is read
/// (llvm/llvm-project 213241), and any unread one to be written whole (94180).
void NeededCopies::findUnreadOutputs(linalg::LinalgOp op) {
  for (OpOperand &output : op.getDpsInitsMutable())
    if (isa<RankedTensorType>(output.get().getType()) &&
        !op.payloadUsesValueFromOperand(&output) &&
        (!op.getMatchingBlockArgument(&output).use_empty() ||
         !op.getMatchingIndexingMap(&output).isPermutation()) &&
        !state.findDefinitions(&output).empty())
      uses.push_back(&output);
}

/// A slice may be changed in place if it is then put back. But in a loop, the
/// next turn may put another slice into the same, old tensor.
void NeededCopies::findSliceOfEarlierTurn(tensor::InsertSliceOp op) {
  Region *loop = mlir::getEnclosingRepetitiveRegion(op.getOperation());
  OpOperand &whole = op.getDestMutable();
  if (loop && llvm::any_of(state.findDefinitions(&whole), [&](Value source) {
        return !loop->isAncestor(source.getParentRegion());
      }))
    uses.push_back(&whole);
}

/// What a function returns or a loop carries is taken to be a writable buffer
/// of its own, unless it is one of their arguments.
void NeededCopies::findSharedResults(Operation *terminator) {
  Operation *parent = terminator->getParentOp();
  SmallVector<Value> earlier;
  for (OpOperand &result : terminator->getOpOperands()) {
    if (!isa<RankedTensorType>(result.get().getType()))
      continue;
    bool isShared = false;
    state.applyOnAliases(result.get(), [&](Value alias) {
      Operation *maker = alias.getDefiningOp();
      isShared |=
          maker && parent->isProperAncestor(maker) &&
          (!state.isWritable(alias) || llvm::is_contained(earlier, alias));
    });
    if (isShared)
      uses.push_back(&result);
    else
      earlier.push_back(result.get());
  }
}

LogicalResult copyMisjudgedTensors(ModuleOp program,
                                   const OneShotBufferizationOptions &options) {
  OneShotAnalysisState state(program, options);
  if (failed(analyzeModuleOp(program, state)))
    return failure();
  NeededCopies copies{state};
  walkOwnCode(program, [&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      copies.findUnreadOutputs(structured);
    else if (auto insertion = dyn_cast<tensor::InsertSliceOp>(op))
      copies.findSliceOfEarlierTurn(insertion);
    else if (isa<func::ReturnOp>(op) ||
             (isa<scf::YieldOp>(op) && isa<scf::ForOp>(op->getParentOp())))
      copies.findSharedResults(op);
    return WalkResult::advance();
  });
  for (OpOperand *use : copies.uses) {
    ImplicitLocOpBuilder b(use->getOwner()->getLoc(), use->getOwner());
    use->set(AllocTensorOp::create(
        b, cast<RankedTensorType>(use->get().getType()), {}, use->get()));
  }
  return success();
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
