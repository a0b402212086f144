// Lowers the host code of a program to the LLVM dialect.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "Lowering.h"
#include "Stages.h"
#include "Workarounds/Workarounds.h"

#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace hsaco {

/// Stock lowering aborts, which loses the message along with buffered output.
static void expandAssert(cf::AssertOp op, Emitter &b) {
  b.ifThen(b.bitXor(op.getArg(), b.constant(b.getI1Type(), 1)), [&] {
    constexpr int standardError = 2;
    Value allStreams =
        LLVM::ZeroOp::create(b, LLVM::LLVMPointerType::get(b.getContext()));
    b.call("fflush", b.getI32Type(), allStreams);
    b.call("dprintf", b.getI32Type(),
           {b.i32(standardError),
            b.string(assertionFormat(op.getLoc(), op.getMsg()) + "\n")},
           /*variadic=*/true);
    b.call("_exit", {}, b.i32(1));
  });
  b.replaceWith({});
}

static bool isDense(Value memref) {
  return cast<MemRefType>(memref.getType()).getLayout().isIdentity();
}

/// A dense buffer of the host's with the shape of `like`.
static Value allocateLike(Value like, Emitter &b) {
  auto type = cast<MemRefType>(like.getType());
  return memref::AllocOp::create(b, memref::getMixedSizes(b, b.getLoc(), like),
                                 type.getElementType());
}

/// The runtime fills only words of 16 and 32 bits, so others are copied.
static void expandMemset(gpu::MemsetOp op, Emitter &b) {
  Type type = op.getValue().getType();
  if (type.isIntOrFloat() &&
      llvm::is_contained({16u, 32u}, type.getIntOrFloatBitWidth()))
    return;
  Value staging = allocateLike(op.getDst(), b);
  b.forEachElement(staging, [&](ValueRange indices) {
    memref::StoreOp::create(b, op.getValue(), staging, indices);
  });
  Type token = b.getType<gpu::AsyncTokenType>();
  Value stream =
      gpu::WaitOp::create(b, token, op.getAsyncDependencies()).getAsyncToken();
  gpu::WaitOp::create(
      b, Type(),
      gpu::MemcpyOp::create(b, token, stream, op.getDst(), staging)
          .getAsyncToken());
  memref::DeallocOp::create(b, staging);
  b.replaceWith(
      gpu::WaitOp::create(b, op.getAsyncToken() ? token : Type(), ValueRange())
          ->getResults());
}

static void expandHostOp(Operation *op, Emitter &b) {
  if (isa<gpu::MemcpyOp, gpu::MemsetOp>(op)) {
    for (Value operand : op->getOperands()) {
      if (isa<MemRefType>(operand.getType()) && !isDense(operand)) {
        b.error() << "'" << op->getName() << "' needs the identity layout, not "
                  << operand.getType();
        return;
      }
    }
  }
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    expandAssert(assertion, b);
  else if (auto memset = dyn_cast<gpu::MemsetOp>(op))
    expandMemset(memset, b);
  else
    (void)(expandMath(op, b, Side::Host) ||
           expandArithmetic(op, b, /*indexBitwidth=*/64) ||
           expandMemory(op, b) || expandVector(op, b));
}

LogicalResult lowerHost(ModuleOp program, const CompileOptions &options) {
  if (options.avoidMiscompiles) {
    separateFromCLibrary(program);
    RewritePatternSet workarounds(program.getContext());
    populateVectorMaskWorkarounds(workarounds);
    populateShapeWorkarounds(workarounds);
    populateLoopCounterWorkaround(workarounds);
    applyOnce(program, std::move(workarounds));
  }
  StructuredLowering structured(options.avoidMiscompiles);
  if (failed(structured.lowerComplex(program)) ||
      failed(expandEach(program, expandHostOp)))
    return failure();
  assignStreams(program);
  if (failed(structured.lowerStructure(program)))
    return failure();

  MLIRContext *context = program.getContext();
  LLVMTypeConverter converter(context);
  populateGpuMemorySpaceAttributeConversions(
      converter, [](gpu::AddressSpace) { return 0; });
  RewritePatternSet patterns(context);
  populateCoreToLLVMPatterns(converter, patterns);
  populateGpuToLLVMConversionPatterns(converter, patterns,
                                      options.barePointers);

  // Launches and binaries stay for the translation to LLVM IR.
  ConversionTarget target(*context);
  target.addLegalDialect("llvm", "omp");
  target.addLegalOp<ModuleOp, gpu::BinaryOp, gpu::GPUModuleOp>();
  target.markOpRecursivelyLegal<gpu::GPUModuleOp>();
  target.addDynamicallyLegalOp<gpu::LaunchFuncOp>(
      [&](Operation *op) { return converter.isLegal(op); });
  if (failed(convertToLLVM(program, target, std::move(patterns), "the host",
                           options.avoidMiscompiles)))
    return failure();
  if (options.avoidMiscompiles)
    releaseLaunchStack(program);
  return success();
}

} // namespace hsaco
