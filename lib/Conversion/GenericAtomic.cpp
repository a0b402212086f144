// Lowers memref.generic_atomic_rmw of any type and with any body.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CoreToLLVM.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hsaco {
namespace {

/// A compare-and-swap loop on the value's bits. Stock lowering compares floats,
/// which LLVM refuses, and takes no control flow in the body.
struct GenericAtomicLowering
    : ConvertOpToLLVMPattern<memref::GenericAtomicRMWOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(memref::GenericAtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = op.getResult().getType(),
         lowered = typeConverter->convertType(type);
    if (!lowered || !lowered.isIntOrFloat())
      return failure();
    Location loc = op.getLoc();
    Type bits = rewriter.getIntegerType(lowered.getIntOrFloatBitWidth());
    auto bitcast = [&](Value from, Type to) -> Value {
      return from.getType() == to
                 ? from
                 : LLVM::BitcastOp::create(rewriter, loc, to, from);
    };

    Value address =
        getStridedElementPtr(rewriter, loc, op.getMemref().getType(),
                             adaptor.getMemref(), adaptor.getIndices());
    auto initial = LLVM::LoadOp::create(rewriter, loc, bits, address,
                                        bits.getIntOrFloatBitWidth() / 8);
    initial.setOrdering(LLVM::AtomicOrdering::monotonic);
    Block *before = op->getBlock();
    Block *after = rewriter.splitBlock(before, op->getIterator());
    Block *retry = rewriter.createBlock(after, bits, loc);
    Value expected = retry->getArgument(0),
          current = bitcast(expected, lowered);
    Value argument =
        type == lowered
            ? current
            : UnrealizedConversionCastOp::create(rewriter, loc, type, current)
                  .getResult(0);
    rewriter.setInsertionPointToEnd(before);
    LLVM::BrOp::create(rewriter, loc, ValueRange(initial), retry);

    Region &body = op.getAtomicBody();
    Block *entry = &body.front();
    auto yield = *body.getOps<memref::AtomicYieldOp>().begin();
    rewriter.inlineRegionBefore(body, after);
    rewriter.mergeBlocks(entry, retry, argument);

    rewriter.setInsertionPoint(yield);
    Value desired = bitcast(rewriter.getRemappedValue(yield.getResult()), bits);
    Value swap = LLVM::AtomicCmpXchgOp::create(
        rewriter, loc, address, expected, desired,
        LLVM::AtomicOrdering::acq_rel, LLVM::AtomicOrdering::monotonic);
    Value found =
        LLVM::ExtractValueOp::create(rewriter, loc, swap, ArrayRef<int64_t>{0});
    Value done =
        LLVM::ExtractValueOp::create(rewriter, loc, swap, ArrayRef<int64_t>{1});
    LLVM::CondBrOp::create(rewriter, loc, done, after, ValueRange(), retry,
                           found);
    rewriter.eraseOp(yield);
    rewriter.replaceOp(op, current);
    return success();
  }
};

} // namespace

void populateGenericAtomicPattern(const LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns) {
  patterns.add<GenericAtomicLowering>(converter, /*benefit=*/2);
}

} // namespace hsaco
