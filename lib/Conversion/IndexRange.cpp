// Proves that a module computes the same with 32-bit indices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"
#include "Specialize.h"

#include "mlir/Analysis/DataFlow/ConstantPropagationAnalysis.h"
#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"

using namespace mlir;

namespace hsaco {

/// Half of what fits, so that a loop's last step and a vector's last element
/// fit as well.
constexpr uint64_t indexLimit = 1 << 30;

static bool isBelow(Value value, uint64_t limit, DataFlowSolver &solver) {
  const auto *state =
      solver.lookupState<dataflow::IntegerValueRangeLattice>(value);
  return state && !state->getValue().isUninitialized() &&
         state->getValue().getValue().umax().ult(limit);
}

/// The offset of a view is left out: it lies within the memref that it views.
static bool hasSmallOffsets(MemRefType type) {
  if (!type.isStrided() ||
      getElementTypeOrSelf(type.getElementType()).isIndex())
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
  StringRef dialect = op->getName().getDialectNamespace();
  // The analysis need not end on recursion.
  if (isa<CallOpInterface>(op))
    return false;
  if (llvm::is_contained({"arith", "cf", "gpu", "memref", "scf", "vector"},
                         dialect))
    return !op->getName().stripDialect().ends_with("_extended");
  auto isIndex = [](Type type) { return getElementTypeOrSelf(type).isIndex(); };
  return dialect != "affine" && llvm::none_of(op->getOperandTypes(), isIndex) &&
         llvm::none_of(op->getResultTypes(), isIndex);
}

bool fitsNarrowIndex(Operation *module) {
  if (module
          ->walk([](Operation *op) {
            return WalkResult(success(ignoresWidth(op)));
          })
          .wasInterrupted())
    return false;
  DataFlowSolver solver;
  solver.load<dataflow::DeadCodeAnalysis>();
  solver.load<dataflow::SparseConstantPropagation>();
  solver.load<dataflow::IntegerRangeAnalysis>();
  if (failed(solver.initializeAndRun(module)))
    return false;

  auto fits = [&](Value value) {
    if (auto memref = dyn_cast<BaseMemRefType>(value.getType()))
      return memref.hasRank() && hasSmallOffsets(cast<MemRefType>(memref));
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
      bool isIndexShift = op.getName().getStringRef().starts_with("arith.sh") &&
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
