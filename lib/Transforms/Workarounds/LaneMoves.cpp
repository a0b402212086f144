// DPP, swizzles and lane swaps of values that are not whole words.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// MLIR 22 drops the bits after the last whole word, and has no DPP for a scalar
// whose width is not a power of two.

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace hsaco {

static bool moveByWords(Operation *op, Emitter &b, unsigned indexBitwidth) {
  Type type = op->getResult(0).getType();
  if (!getElementTypeOrSelf(type).isIntOrIndexOrFloat() ||
      type.isSignlessInteger(32) || type.isSignlessInteger(64) ||
      type.isF32() || type.isF64())
    return false;
  b.replaceWith(
      b.mapWords(op->getOperands(), indexBitwidth, [&](ValueRange words) {
        Operation *move = b.clone(*op);
        move->setOperands(words);
        move->getResult(0).setType(b.getI32Type());
        return move->getResult(0);
      }));
  return true;
}

void populateLaneMoveWorkarounds(RewritePatternSet &patterns,
                                 unsigned indexBitwidth) {
  addExpansion<amdgpu::DPPOp, amdgpu::SwizzleBitModeOp, amdgpu::PermlaneSwapOp>(
      patterns, [=](Operation *op, Emitter &b) {
        return moveByWords(op, b, indexBitwidth);
      });
}

} // namespace hsaco
