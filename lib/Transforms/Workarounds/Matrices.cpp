// Matrix products whose operands upstream passes on wrongly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace hsaco {

/// Four nibbles in each of 64 lanes are half a register, and the instruction
/// reads whole ones from the first 32 lanes.
static void joinHalvesOfWave(OpOperand &factor, Emitter &b) {
  auto type = cast<VectorType>(factor.get().getType());
  if (type.getElementTypeBitWidth() != 4 || type.getNumElements() != 4)
    return;
  Value upper = gpu::ShuffleOp::create(b, factor.get(), /*offset=*/32,
                                       /*width=*/64, gpu::ShuffleMode::XOR)
                    .getShuffleResult();
  factor.set(vector::ShuffleOp::create(b, factor.get(), upper,
                                       llvm::to_vector(llvm::seq<int64_t>(8))));
}

static bool mendFactors(amdgpu::WMMAOp op, Emitter &b) {
  // Upstream looks for a type's signedness only after converting it away.
  Type a = getElementTypeOrSelf(op.getSourceA()),
       other = getElementTypeOrSelf(op.getSourceB());
  if (!a.isInteger())
    return false;
  if (!a.isSignlessInteger())
    op.setUnsignedA(a.isUnsignedInteger());
  if (!other.isSignlessInteger())
    op.setUnsignedB(other.isUnsignedInteger());
  joinHalvesOfWave(op.getSourceAMutable(), b);
  joinHalvesOfWave(op.getSourceBMutable(), b);
  return true;
}

void populateMatrixWorkarounds(RewritePatternSet &patterns) {
  addExpansion<amdgpu::WMMAOp>(patterns, mendFactors);
}

/// These two intrinsics take bf16 as integers on gfx950 too (llvm/llvm-project
/// 195977).
void castSparseFactors(Operation *module) {
  module->walk([](Operation *op) {
    if (!isa<ROCDL::smfmac_f32_16x16x32_bf16, ROCDL::smfmac_f32_32x32x16_bf16>(
            op))
      return;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (OpOperand &factor : op->getOpOperands().take_front(2))
      if (auto type = dyn_cast<VectorType>(factor.get().getType());
          type && type.getElementType().isBF16())
        factor.set(LLVM::BitcastOp::create(b, type.clone(b.getI16Type()),
                                           factor.get()));
  });
}

} // namespace hsaco
