// Memory operations that stock MLIR cannot lower for a GPU.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {

/// Stock lowering copies strided memrefs with a function of the host's.
static bool expand(memref::CopyOp op, Emitter &b) {
  auto source = dyn_cast<MemRefType>(op.getSource().getType());
  auto target = dyn_cast<MemRefType>(op.getTarget().getType());
  if (!source || !target ||
      (source.getLayout().isIdentity() && target.getLayout().isIdentity()))
    return false;
  b.forEachElement(op.getSource(), [&](ValueRange indices) {
    Value element = memref::LoadOp::create(b, op.getSource(), indices);
    memref::StoreOp::create(b, element, op.getTarget(), indices);
  });
  b.replaceWith({});
  return true;
}

static bool isWorkgroupMemory(MemRefType type) {
  auto number = dyn_cast_or_null<IntegerAttr>(type.getMemorySpace());
  return number ? number.getValue() == WorkgroupSpace
                : gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type);
}

static bool expand(memref::AllocaOp op, Emitter &b) {
  MemRefType type = op.getType();
  if (op->getNumOperands())
    return false;
  if (isWorkgroupMemory(type)) {
    b.replaceWith(b.workgroupBuffer(type, op.getAlignment().value_or(0)));
    return true;
  }

  // In LLVM an alloca in a loop grows the stack each time round, and one
  // outside the entry block stays out of registers. An scf.while frees nothing,
  // so what it allocates may outlive the iteration.
  Operation *outermost = op;
  bool isScoped = false;
  while (!isa<FunctionOpInterface>(outermost->getParentOp())) {
    if (!isScoped &&
        (!outermost->getBlock()->isEntryBlock() ||
         outermost->getParentOp()->getName().getStringRef() == "scf.while"))
      return false;
    if (!(outermost = outermost->getParentOp())->getParentOp())
      return false;
    isScoped |= outermost->hasTrait<OpTrait::AutomaticAllocationScope>();
  }
  if (isScoped || outermost->getBlock()->isEntryBlock())
    op->moveBefore(&outermost->getParentRegion()->front().front());
  return true;
}

static bool expand(memref::AtomicRMWOp op, Emitter &b) {
  if (op.getKind() != arith::AtomicRMWKind::mulf &&
      op.getKind() != arith::AtomicRMWKind::muli)
    return false;
  auto generic =
      memref::GenericAtomicRMWOp::create(b, op.getMemref(), op.getIndices());
  b.setInsertionPointToStart(&generic.getAtomicBody().front());
  memref::AtomicYieldOp::create(
      b, arith::getReductionOp(op.getKind(), b, op.getLoc(),
                               generic.getCurrentValue(), op.getValue()));
  b.replaceWith(generic->getResults());
  return true;
}

/// Stock lowering quietly makes a private declaration a definition.
static bool expand(memref::GlobalOp op, Emitter &b) {
  if (op.isExternal())
    op.setVisibility(isWorkgroupMemory(op.getType())
                         ? SymbolTable::Visibility::Private
                         : SymbolTable::Visibility::Public);
  return true;
}

bool expandMemory(Operation *op, Emitter &b) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<memref::CopyOp, memref::AllocaOp, memref::AtomicRMWOp,
            memref::GlobalOp>([&](auto op) { return expand(op, b); })
      .Default(false);
}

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
