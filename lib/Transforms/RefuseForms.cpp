// Refuses valid forms of operations that would be lowered to nonsense.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "LowerStructure.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace hsaco {

// Each of these says what is wrong with an operation, or nothing.

static StringRef castProblem(Operation *op) {
  return isa<BaseMemRefType>(op->getResult(0).getType())
             ? "cannot convert a memref; convert each element that is loaded"
             : "";
}

static StringRef smallFloatProblem(Operation *op) {
  return usesSmallFloats(op) ? "cannot compute in small floats, which can only "
                               "be converted; use arith.extf first"
                             : "";
}

static StringRef atomicProblem(Operation *op) {
  if (!fillsItsBytes(op->getResult(0).getType()))
    return "needs a type that fills its bytes, such as i8 or i32";
  auto simple = dyn_cast<memref::AtomicRMWOp>(op);
  return simple && simple.getKind() != arith::AtomicRMWKind::assign
             ? smallFloatProblem(op)
             : "";
}

static StringRef reshapeProblem(memref::ReshapeOp op) {
  return isa<UnrankedMemRefType>(op.getType()) &&
                 !op.getShape().getType().getLayout().isIdentity()
             ? "to an unranked memref needs a shape with no layout; copy the "
               "shape to a buffer of its own"
             : "";
}

static StringRef reductionProblem(affine::AffineParallelOp op) {
  for (auto [kind, type] : llvm::zip(op.getReductions(), op.getResultTypes()))
    if (cast<arith::AtomicRMWKindAttr>(kind).getValue() ==
            arith::AtomicRMWKind::assign ||
        (type.isInteger() && !type.isSignlessInteger()))
      return "cannot reduce by assignment, nor integers with a signedness; use "
             "'scf.parallel' with 'scf.reduce'";
  return "";
}

static StringRef broadcastProblem(gpu::SubgroupBroadcastOp op) {
  return isa<ComplexType, BaseMemRefType>(op.getType())
             ? "moves only numbers and vectors; broadcast each part on its own"
             : "";
}

template <typename Op>
static StringRef bufferOffsetProblem(Op op) {
  return int32_t(op.getIndexOffset().value_or(0)) < 0
             ? "cannot have a negative indexOffset; add it to the index"
             : "";
}

static StringRef pairProblem(Type packed, unsigned index) {
  return 2 * index * getElementTypeOrSelf(packed).getIntOrFloatBitWidth() >= 32
             ? "has an index past its word, which holds two pairs of fp8 or "
               "four of fp4"
             : "";
}

template <typename... Ops, typename Function>
static void refuse(RewritePatternSet &patterns, ExpansionState &state,
                   Function findProblem) {
  auto report = [findProblem](auto op, Emitter &b) {
    StringRef problem = findProblem(op);
    if (!problem.empty())
      b.error() << "'" << op->getName() << "' " << problem;
    return !problem.empty();
  };
  addExpansion<Ops...>(patterns, report, &state, /*benefit=*/2);
}

void populateRefusals(RewritePatternSet &patterns, ExpansionState &state,
                      Side side) {
  refuse<arith::IndexCastOp, arith::IndexCastUIOp>(patterns, state,
                                                   castProblem);
  refuse<vector::FMAOp, vector::ReductionOp>(patterns, state,
                                             smallFloatProblem);
  refuse<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(patterns, state,
                                                          atomicProblem);
  refuse<memref::ReshapeOp>(patterns, state, reshapeProblem);
  refuse<affine::AffineParallelOp>(patterns, state, reductionProblem);
  if (side == Side::Host)
    return;
  refuse<gpu::SubgroupBroadcastOp>(patterns, state, broadcastProblem);
  refuse<amdgpu::ScaledExtPackedOp>(patterns, state, [](auto op) {
    return pairProblem(op.getSource().getType(), op.getIndex());
  });
  refuse<amdgpu::PackedScaledTruncOp>(patterns, state, [](auto op) {
    return pairProblem(op.getType(), op.getIndex());
  });
  refuse<amdgpu::RawBufferLoadOp, amdgpu::RawBufferStoreOp,
         amdgpu::RawBufferAtomicCmpswapOp, amdgpu::RawBufferAtomicFaddOp,
         amdgpu::RawBufferAtomicFmaxOp, amdgpu::RawBufferAtomicSmaxOp,
         amdgpu::RawBufferAtomicUminOp>(
      patterns, state, [](auto op) { return bufferOffsetProblem(op); });
}

} // namespace hsaco
