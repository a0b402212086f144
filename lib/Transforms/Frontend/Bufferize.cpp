// Composes upstream's passes that turn tensors into buffers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Distribute.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/Emitter.h"
#include "Transforms/Workarounds/Workarounds.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Dialect/Arith/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Linalg/Transforms/SubsetInsertionOpInterfaceImpl.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/AllocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/IR/TensorInferTypeOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/SubsetInsertionOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/Transforms/SubsetOpInterfaceImpl.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_BUFFERIZEPASS
#include "hsaco/Transforms/Passes.h.inc"

static LogicalResult decomposeSoftmax(linalg::SoftmaxOp op,
                                      PatternRewriter &rewriter) {
  FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
  if (succeeded(results))
    rewriter.replaceOp(op, *results);
  return results;
}

static LogicalResult decomposePack(linalg::PackOp op,
                                   PatternRewriter &rewriter) {
  return linalg::lowerPack(rewriter, op);
}

static LogicalResult decomposeUnpack(linalg::UnPackOp op,
                                     PatternRewriter &rewriter) {
  // That shortcut takes any unpack of one tile to need no transpose.
  ArrayRef<int64_t> tiled = op.getInnerDimsPos();
  int64_t rank = op.getDestRank();
  bool isInOrder =
      llvm::equal(tiled, llvm::seq<int64_t>(rank - tiled.size(), rank));
  return linalg::lowerUnPack(rewriter, op,
                             /*lowerUnpadLikeWithExtractSlice=*/isInOrder);
}

/// Rewrites what has no bufferization, or a slow one, as linalg operations.
static void decompose(ArrayRef<Operation *> ops) {
  RewritePatternSet patterns(ops.front()->getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  linalg::populateDecomposePadPatterns(patterns);
  tensor::populateDecomposeTensorConcatPatterns(patterns);
  patterns.add(decomposeSoftmax);
  patterns.add(decomposePack);
  patterns.add(decomposeUnpack);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().enableFolding(false).setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

static LogicalResult bufferize(ModuleOp program, bool avoidMiscompiles) {
  bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.setFunctionBoundaryTypeConversion(
      bufferization::LayoutMapOption::IdentityLayoutMap);
  options.opFilter.denyOperation(
      [](Operation *op) { return !!op->getParentOfType<gpu::GPUModuleOp>(); });
  // As a linalg operation, a copy runs where its buffers are.
  options.memCpyFn = [](OpBuilder &b, Location loc, Value from, Value to) {
    if (isa<MemRefType>(from.getType()) && isa<MemRefType>(to.getType()))
      linalg::CopyOp::create(b, loc, from, to);
    else
      memref::CopyOp::create(b, loc, from, to);
    return success();
  };
  if (avoidMiscompiles) {
    RewritePatternSet patterns(program.getContext());
    populateTensorWorkarounds(patterns);
    applyOnce(program, std::move(patterns));
    if (failed(copyMisjudgedTensors(program, options)))
      return failure();
  }
  bufferization::BufferizationState state;
  return bufferization::runOneShotModuleBufferize(program, options, state);
}

/// Upstream's pass gives up on some programs, which then keep their buffers.
static void freeBuffers(ModuleOp program) {
  OwningOpRef<ModuleOp> copy = program.clone();
  Messages ignored;
  MessageCapture capture(ignored);
  PassManager ownership(program.getContext()), lowering(program.getContext());
  ownership.addPass(
      bufferization::createOwnershipBasedBufferDeallocationPass());
  if (failed(ownership.run(*copy)))
    return;
  // In a kernel, a buffer is on the chip.
  copy->walk([](bufferization::DeallocOp op) {
    if (!findMappedAncestor(op))
      return;
    ExpansionState state;
    Emitter b(op, state);
    b.replaceWith(
        SmallVector<Value>(op->getNumResults(), b.constant(b.getI1Type(), 0)));
  });
  lowering.addPass(bufferization::createLowerDeallocationsPass());
  lowering.addPass(createConvertBufferizationToMemRefPass());
  if (succeeded(lowering.run(*copy)))
    program.getBodyRegion().takeBody(copy->getBodyRegion());
}

namespace {
struct BufferizePass : impl::BufferizePassBase<BufferizePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<bufferization::BufferizationDialect, linalg::LinalgDialect,
                    tensor::TensorDialect>();
    arith::registerBufferDeallocationOpInterfaceExternalModels(registry);
    arith::registerBufferizableOpInterfaceExternalModels(registry);
    bufferization::func_ext::registerBufferizableOpInterfaceExternalModels(
        registry);
    cf::registerBufferDeallocationOpInterfaceExternalModels(registry);
    cf::registerBufferizableOpInterfaceExternalModels(registry);
    linalg::registerBufferizableOpInterfaceExternalModels(registry);
    linalg::registerSubsetOpInterfaceExternalModels(registry);
    memref::registerAllocationOpInterfaceExternalModels(registry);
    scf::registerBufferDeallocationOpInterfaceExternalModels(registry);
    scf::registerBufferizableOpInterfaceExternalModels(registry);
    tensor::registerBufferizableOpInterfaceExternalModels(registry);
    tensor::registerInferTypeOpInterfaceExternalModels(registry);
    tensor::registerSubsetOpInterfaceExternalModels(registry);
    vector::registerBufferizableOpInterfaceExternalModels(registry);
    vector::registerSubsetOpInterfaceExternalModels(registry);
  }

  LogicalResult run(ModuleOp program) {
    SmallVector<Operation *> onTensors;
    bool managesMemory = false;
    walkOwnCode(program, [&](Operation *op) {
      if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
          llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
        onTensors.push_back(op);
      managesMemory |= isa<memref::AllocOp, memref::DeallocOp>(op) ||
                       isa_and_present<gpu::GPUDialect>(op->getDialect());
      return WalkResult::advance();
    });
    if (onTensors.empty()) {
      markAllAnalysesPreserved();
      return success();
    }
    decompose(onTensors);
    if (failed(bufferize(program, avoidMiscompiles)))
      return failure();
    // Upstream's pass would free the program's own buffers too.
    if (!managesMemory)
      freeBuffers(program);
    program->setAttr(HsacoDialect::placeBuffersAttr,
                     UnitAttr::get(&getContext()));
    return success();
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return run(getOperation()); })))
      signalPassFailure();
  }
};
} // namespace

} // namespace hsaco
