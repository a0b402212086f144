// Proves that a module computes the same with 32-bit indices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Analysis/IndexRange.h"
#include "hsaco/Analysis/Launches.h"

#include "mlir/Analysis/DataFlow/ConstantPropagationAnalysis.h"
#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hsaco {

namespace {
/// Dead-code analysis needs a constant propagation. Upstream's runs the folder
/// of every operation, and some of those crash or change the IR.
struct LiteralPropagation : dataflow::SparseConstantPropagation {
  using SparseConstantPropagation::SparseConstantPropagation;
  using Lattice = dataflow::Lattice<dataflow::ConstantValue>;

  LogicalResult visitOperation(Operation *op,
                               ArrayRef<const Lattice *> operands,
                               ArrayRef<Lattice *> results) override {
    if (op->hasTrait<OpTrait::ConstantLike>())
      return SparseConstantPropagation::visitOperation(op, operands, results);
    setAllToEntryStates(results);
    return success();
  }
};
} // namespace

/// Half of what fits, so that a loop's last step and a vector's last element
/// fit as well.
constexpr uint64_t indexLimit = 1 << 30;

static bool isBelow(Value value, uint64_t limit, DataFlowSolver &solver) {
  const auto *state =
      solver.lookupState<dataflow::IntegerValueRangeLattice>(value);
  return state && !state->getValue().isUninitialized() &&
         state->getValue().getValue().umax().ult(limit);
}

bool holdsIndices(BaseMemRefType type) {
  return type.getElementType()
      .walk([](Type part) {
        return WalkResult(success(!isa<IndexType, BaseMemRefType>(part)));
      })
      .wasInterrupted();
}

/// The offset of a view is left out: it lies within the memref that it views.
static bool hasSmallOffsets(MemRefType type) {
  if (!type.isStrided() || holdsIndices(type))
    return false;
  if (gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type))
    return true;
  auto [strides, offset] = type.getStridesAndOffset();
  uint64_t end = ShapedType::isDynamic(offset) ? 0 : offset;
  // What is dynamic or negative counts as huge.
  for (auto [size, stride] : llvm::zip(type.getShape(), strides))
    end = llvm::SaturatingMultiplyAdd<uint64_t>(size, stride, end);
  return end < indexLimit;
}

/// Whether `op` gives the same at either width when its values are small.
static bool ignoresWidth(Operation *op) {
  Dialect *dialect = op->getDialect();
  // The analysis need not end on recursion.
  if (isa<CallOpInterface>(op))
    return false;
  if (isa_and_present<arith::ArithDialect, cf::ControlFlowDialect,
                      gpu::GPUDialect, memref::MemRefDialect, scf::SCFDialect,
                      vector::VectorDialect>(dialect))
    return !isa<arith::AddUIExtendedOp, arith::MulSIExtendedOp,
                arith::MulUIExtendedOp>(op);
  auto isIndex = [](Type type) { return getElementTypeOrSelf(type).isIndex(); };
  return !isa_and_present<affine::AffineDialect>(dialect) &&
         llvm::none_of(op->getOperandTypes(), isIndex) &&
         llvm::none_of(op->getResultTypes(), isIndex);
}

bool fitsNarrowIndex(Operation *module) {
  auto isLargeMemRef = [](Type type) {
    auto memref = dyn_cast<BaseMemRefType>(type);
    return memref &&
           !(memref.hasRank() && hasSmallOffsets(cast<MemRefType>(memref)));
  };
  auto mayFit = [&](Operation *op) {
    return WalkResult(
        success(ignoresWidth(op) &&
                llvm::none_of(op->getResultTypes(), isLargeMemRef)));
  };
  if (module->walk(mayFit).wasInterrupted())
    return false;
  DataFlowSolver solver;
  solver.load<dataflow::DeadCodeAnalysis>();
  solver.load<LiteralPropagation>();
  solver.load<dataflow::IntegerRangeAnalysis>();
  if (failed(solver.initializeAndRun(module)))
    return false;

  auto fits = [&](Value value) {
    if (isa<BaseMemRefType>(value.getType()))
      return !isLargeMemRef(value.getType());
    return !getElementTypeOrSelf(value).isIndex() ||
           isBelow(value, indexLimit, solver);
  };
  auto visit = [&](Block *block) {
    bool isKernelEntry =
        block->isEntryBlock() && isKernel(block->getParentOp());
    // The host would pass these 64 bits wide, used or not.
    if (isKernelEntry &&
        llvm::any_of(
            cast<FunctionOpInterface>(block->getParentOp()).getArgumentTypes(),
            llvm::IsaPred<IndexType, BaseMemRefType>))
      return WalkResult::interrupt();
    for (Operation &op : *block) {
      bool isIndexShift =
          isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op) &&
          getElementTypeOrSelf(op.getResult(0)).isIndex();
      if (!llvm::all_of(op.getResults(), fits) ||
          (isIndexShift && !isBelow(op.getOperand(1), 32, solver)))
        return WalkResult::interrupt();
    }
    return WalkResult(success(llvm::all_of(block->getArguments(), fits)));
  };
  return !module->walk(visit).wasInterrupted();
}

} // namespace hsaco
