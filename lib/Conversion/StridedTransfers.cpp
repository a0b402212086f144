// Lowers strided gpu.memcpy and gpu.memset to calls of the runtime.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StridedTransfers.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace hsaco {
namespace {

MemRefType typeOf(Value memref) { return cast<MemRefType>(memref.getType()); }

bool isDense(Value memref) { return typeOf(memref).getLayout().isIdentity(); }

template <typename Op>
class TransferLowering : public ConvertOpToLLVMPattern<Op> {
public:
  explicit TransferLowering(const LLVMTypeConverter &converter)
      : ConvertOpToLLVMPattern<Op>(converter, /*benefit=*/2) {}

protected:
  /// The runtime merges the dimensions, so a contiguous view is one copy.
  FailureOr<LLVM::LLVMFuncOp> declare(Op op, StringRef name,
                                      OpBuilder &b) const {
    Type pointer = LLVM::LLVMPointerType::get(b.getContext());
    Type index = this->getIndexType();
    return LLVM::lookupOrCreateFn(b, op->template getParentOfType<ModuleOp>(),
                                  name,
                                  {pointer, pointer, index, pointer, index},
                                  this->getVoidType(), /*isVarArg=*/true);
  }

  Value firstElement(Op op, Value memref, Value descriptor,
                     OpBuilder &b) const {
    Value address = MemRefDescriptor(descriptor)
                        .bufferPtr(b, op.getLoc(), *this->getTypeConverter(),
                                   typeOf(memref));
    Type pointer = LLVM::LLVMPointerType::get(b.getContext());
    if (address.getType() == pointer)
      return address;
    return LLVM::AddrSpaceCastOp::create(b, op.getLoc(), pointer, address);
  }

  /// `descriptors` has the destination's, and then any source's.
  void replace(Op op, LLVM::LLVMFuncOp function, Value from, Value stream,
               ValueRange descriptors, ConversionPatternRewriter &b) const {
    Location loc = op.getLoc();
    MemRefType type = typeOf(op.getDst());
    SmallVector<Value> arguments = {
        firstElement(op, op.getDst(), descriptors.front(), b), from,
        this->getSizeInBytes(loc, type.getElementType(), b), stream,
        this->createIndexAttrConstant(b, loc, this->getIndexType(),
                                      type.getRank())};
    for (int64_t axis : llvm::seq(type.getRank())) {
      arguments.push_back(
          MemRefDescriptor(descriptors.back()).size(b, loc, axis));
      for (Value descriptor : descriptors)
        arguments.push_back(MemRefDescriptor(descriptor).stride(b, loc, axis));
    }
    LLVM::CallOp::create(b, loc, function, arguments);
    b.replaceOp(op, stream);
  }
};

struct MemcpyLowering : TransferLowering<gpu::MemcpyOp> {
  using TransferLowering::TransferLowering;

  LogicalResult matchAndRewrite(gpu::MemcpyOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &b) const override {
    if ((isDense(op.getDst()) && isDense(op.getSrc())) || !op.getAsyncToken() ||
        op.getAsyncDependencies().size() != 1)
      return failure();
    FailureOr<LLVM::LLVMFuncOp> function = declare(op, "mgpuMemcpyStrided", b);
    if (failed(function))
      return failure();
    replace(op, *function, firstElement(op, op.getSrc(), adaptor.getSrc(), b),
            adaptor.getAsyncDependencies().front(),
            {adaptor.getDst(), adaptor.getSrc()}, b);
    return success();
  }
};

struct MemsetLowering : TransferLowering<gpu::MemsetOp> {
  using TransferLowering::TransferLowering;

  LogicalResult matchAndRewrite(gpu::MemsetOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &b) const override {
    Type type = op.getValue().getType();
    bool isWord = type.isIntOrFloat() &&
                  llvm::is_contained({16u, 32u}, type.getIntOrFloatBitWidth());
    if ((isWord && isDense(op.getDst())) || !op.getAsyncToken() ||
        op.getAsyncDependencies().size() != 1)
      return failure();
    FailureOr<LLVM::LLVMFuncOp> function = declare(op, "mgpuMemsetStrided", b);
    if (failed(function))
      return failure();

    // The runtime takes the value by address, and copies it at once.
    Location loc = op.getLoc();
    Type pointer = LLVM::LLVMPointerType::get(getContext());
    Value stack = LLVM::StackSaveOp::create(b, loc, pointer);
    Value element = LLVM::AllocaOp::create(
        b, loc, pointer, adaptor.getValue().getType(),
        createIndexAttrConstant(b, loc, getIndexType(), 1));
    LLVM::StoreOp::create(b, loc, adaptor.getValue(), element);
    Operation *restore = LLVM::StackRestoreOp::create(b, loc, stack);
    b.setInsertionPoint(restore);
    replace(op, *function, element, adaptor.getAsyncDependencies().front(),
            adaptor.getDst(), b);
    return success();
  }
};

} // namespace

void populateStridedTransferPatterns(const LLVMTypeConverter &converter,
                                     RewritePatternSet &patterns) {
  patterns.add<MemcpyLowering, MemsetLowering>(converter);
}

} // namespace hsaco
