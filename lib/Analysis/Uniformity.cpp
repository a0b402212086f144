// Which code all threads of a workgroup run together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Analysis/Uniformity.h"
#include "hsaco/Analysis/Launches.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hsaco {

/// Whether all threads of a workgroup provably have the same value. `budget`
/// bounds the search.
static bool isUniform(Value value, int &budget) {
  if (--budget < 0)
    return false;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (auto function = dyn_cast<gpu::GPUFuncOp>(owner);
        function &&
        llvm::is_contained(function.getPrivateAttributions(), value))
      return false;
    if (isKernel(owner))
      return argument.getOwner()->isEntryBlock();
    // The caller has seen to the bounds of each enclosing loop.
    auto loop = dyn_cast<LoopLikeOpInterface>(owner);
    return loop && loop.getSingleInductionVar() == value;
  }
  Operation *op = value.getDefiningOp();
  if (isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp>(op))
    return true;
  bool isArithmetic =
      isa<memref::DimOp, UnrealizedConversionCastOp, ViewLikeOpInterface>(op) ||
      isa_and_present<arith::ArithDialect, index::IndexDialect,
                      affine::AffineDialect>(op->getDialect());
  return isArithmetic && !op->getNumRegions() && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isUniform(operand, budget);
         });
}

bool isUniformInBlock(Value value) {
  int budget = 256;
  return isUniform(value, budget);
}

bool isReachedByAllThreads(Operation *op) {
  int budget = 256;
  for (; op->getBlock()->isEntryBlock(); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (isa<FunctionOpInterface>(parent))
      return isKernel(parent);
    if (!isa<scf::ForOp, scf::IfOp, affine::AffineForOp, affine::AffineIfOp>(
            parent))
      return false;
    ValueRange controls = parent->getOperands();
    if (auto loop = dyn_cast<LoopLikeOpInterface>(parent))
      controls = controls.drop_back(loop.getInits().size());
    if (!llvm::all_of(controls, [&](Value control) {
          return isUniform(control, budget);
        }))
      return false;
  }
  return false;
}

} // namespace hsaco
