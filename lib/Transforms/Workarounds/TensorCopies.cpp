// Copies of the tensors that upstream's bufferization would wrongly share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace hsaco {

namespace {
/// The uses of tensors that the analysis misjudges, unless they get a copy.
struct NeededCopies {
  void findUnreadOutputs(linalg::LinalgOp op);
  void findSliceOfEarlierTurn(tensor::InsertSliceOp op);
  void findWritesOfEarlierTurn(Operation *op);
  void findSharedResults(Operation *terminator);
  void findReplacedArguments(scf::WhileOp loop);
  bool areResultsOnlyRead(Operation *function);

  OneShotAnalysisState &state;
  SymbolUserMap symbolUsers;
  SetVector<OpOperand *> uses;
};
} // namespace

static bool coversWhole(linalg::LinalgOp op, OpOperand &output) {
  AffineMap map = op.getMatchingIndexingMap(&output);
  SmallVector<int64_t> ofSizeOne;
  for (auto [dim, size] : llvm::enumerate(op.getShape(&output)))
    if (size == 1 && isa<AffineConstantExpr>(map.getResult(dim)))
      ofSizeOne.push_back(dim);
  return map.dropResults(ofSizeOne).isPermutation();
}

/// The output of `linalg.map` is taken to be unread even if it is read
/// (llvm/llvm-project 213241), and any unread one to be written whole (94180).
void NeededCopies::findUnreadOutputs(linalg::LinalgOp op) {
  for (OpOperand &output : op.getDpsInitsMutable())
    if (isa<RankedTensorType>(output.get().getType()) &&
        !op.payloadUsesValueFromOperand(&output) &&
        (!op.getMatchingBlockArgument(&output).use_empty() ||
         !coversWhole(op, output)) &&
        !state.findDefinitions(&output).empty())
      uses.insert(&output);
}

/// Whether a loop of branches can run `op` again without defining `value` anew.
static bool isInCycleWithout(Operation *op, Value value) {
  for (; op && op->getBlock(); op = op->getParentOp()) {
    Block *block = op->getBlock();
    Block *defining =
        block->getParent()->findAncestorBlockInRegion(*value.getParentBlock());
    if (block != defining && block->isReachable(block, {defining}))
      return true;
    if (defining)
      break;
  }
  return false;
}

/// A slice may be changed in place if it is then put back. But in a loop, the
/// next turn may put another slice into the same, old tensor.
void NeededCopies::findSliceOfEarlierTurn(tensor::InsertSliceOp op) {
  Region *loop = mlir::getEnclosingRepetitiveRegion(op.getOperation());
  OpOperand &whole = op.getDestMutable();
  if (llvm::any_of(state.findDefinitions(&whole), [&](Value source) {
        return (loop && !loop->isAncestor(source.getParentRegion())) ||
               isInCycleWithout(op, source);
      }))
    uses.insert(&whole);
}

/// The nearest region around `op` that may run many times, or on many threads,
/// though the analysis takes it to run once.
static Region *findUnknownLoop(Operation *op, bool onlyParallel) {
  for (; op->getParentOp(); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (isa<FunctionOpInterface>(parent))
      break;
    if (!isa<scf::ForOp, scf::WhileOp, scf::ForallOp, scf::InParallelOp,
             scf::IfOp, scf::ExecuteRegionOp, affine::AffineIfOp,
             memref::AllocaScopeOp>(parent) &&
        !(onlyParallel && isa<affine::AffineForOp>(parent)))
      return op->getParentRegion();
  }
  return nullptr;
}

void NeededCopies::findWritesOfEarlierTurn(Operation *op) {
  for (OpOperand &use : op->getOpOperands()) {
    if (!isa<RankedTensorType>(use.get().getType()) || !state.isInPlace(use) ||
        !state.bufferizesToMemoryWrite(use))
      continue;
    // What an earlier turn left in an empty tensor does no harm.
    Region *loop = findUnknownLoop(op, /*onlyParallel=*/false);
    if (loop && state.findDefinitions(&use).empty())
      loop = findUnknownLoop(op, /*onlyParallel=*/true);
    if (!loop)
      continue;
    auto isOutside = [&](Value value) {
      return !loop->isAncestor(value.getParentRegion());
    };
    TraversalConfig inPlace;
    inPlace.followInPlaceOnly = true;
    if (llvm::any_of(state.findValueInReverseUseDefChain(
                         &use,
                         [&](Value value) {
                           return isOutside(value) ||
                                  state.bufferizesToMemoryWrite(value);
                         },
                         inPlace),
                     isOutside))
      uses.insert(&use);
  }
}

/// Whether a function is called, and all its callers only read the results.
bool NeededCopies::areResultsOnlyRead(Operation *function) {
  auto isRead = [&](OpOperand &use) {
    return !isa<TensorType>(use.get().getType()) ||
           (!use.getOwner()->hasTrait<OpTrait::IsTerminator>() &&
            !state.bufferizesToMemoryWrite(use) &&
            !state.getAliasingValues(use).getNumAliases());
  };
  ArrayRef<Operation *> calls = symbolUsers.getUsers(function);
  return !calls.empty() && llvm::all_of(calls, [&](Operation *call) {
    return isa<func::CallOp>(call) && llvm::all_of(call->getUses(), isRead);
  });
}

/// What a function returns or a loop carries is taken to be a writable buffer
/// of its own, unless it is one of their arguments.
void NeededCopies::findSharedResults(Operation *terminator) {
  Operation *parent = terminator->getParentOp();
  if (areResultsOnlyRead(parent))
    return;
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
      uses.insert(&result);
    else
      earlier.push_back(result.get());
  }
}

/// An argument of `scf.while` is taken to keep its buffer from turn to turn.
void NeededCopies::findReplacedArguments(scf::WhileOp loop) {
  ValueRange arguments = loop.getAfterArguments();
  for (OpOperand &next : loop.getYieldOp()->getOpOperands()) {
    unsigned index = next.getOperandNumber();
    if (isa<RankedTensorType>(next.get().getType()) &&
        !(index < arguments.size() &&
          state.areEquivalentBufferizedValues(next.get(), arguments[index])))
      uses.insert(&next);
  }
}

LogicalResult copyMisjudgedTensors(ModuleOp program,
                                   const OneShotBufferizationOptions &options) {
  OneShotAnalysisState state(program, options);
  if (failed(analyzeModuleOp(program, state)))
    return failure();
  SymbolTableCollection symbols;
  NeededCopies copies{state, SymbolUserMap(symbols, program)};
  walkOwnCode(program, [&](Operation *op) {
    copies.findWritesOfEarlierTurn(op);
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      copies.findUnreadOutputs(structured);
    else if (auto insertion = dyn_cast<tensor::InsertSliceOp>(op))
      copies.findSliceOfEarlierTurn(insertion);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      copies.findReplacedArguments(loop);
    else if (isa<func::ReturnOp>(op) ||
             (isa<scf::YieldOp>(op) && isa<scf::ForOp>(op->getParentOp())))
      copies.findSharedResults(op);
    return WalkResult::advance();
  });
  for (OpOperand *use : copies.uses) {
    Operation *user = use->getOwner();
    ImplicitLocOpBuilder b(user->getLoc(), user);
    use->set(AllocTensorOp::create(
        b, cast<RankedTensorType>(use->get().getType()), {}, use->get()));
  }
  return success();
}

} // namespace hsaco
