// Lowers affine, scf, views and n-D vectors to what LLVM has a counterpart of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LowerStructure.h"
#include "Diagnostics.h"
#include "Expansions.h"
#include "PassSupport.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToAMDGPU/ArithToAMDGPU.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/AMDGPU/Transforms/Passes.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_LOWERSTRUCTUREPASS
#include "hsaco/Transforms/Passes.h.inc"

static void populateVectorRewrites(RewritePatternSet &patterns) {
  using namespace vector;
  populateNdAccessPatterns(patterns);
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
  // Unrolled, a transfer needs no temporary in scratch memory.
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorContractLoweringPatterns(patterns,
                                         VectorContractLowering::OuterProduct);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerReduction);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
}

static void populateRewrites(RewritePatternSet &patterns, Side side) {
  populateVectorRewrites(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  populateSmallFloatPatterns(patterns, side);
  arith::populateExpandScalingExtTruncPatterns(patterns);
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
}

static void populateChipRewrites(RewritePatternSet &patterns,
                                 amdgpu::Chipset chipset) {
  bool hasFp8 =
      chipset == amdgpu::Chipset(9, 4, 2) || amdgpu::hasOcpFp8(chipset);
  arith::populateArithToAMDGPUConversionPatterns(
      patterns, hasFp8, /*saturateFP8Truncf=*/false,
      /*allowPackedF16Rtz=*/false,
      /*supportsScaledExtTrunc=*/chipset == amdgpu::Chipset(9, 5, 0), chipset,
      /*benefit=*/2);
  amdgpu::populateAmdgpuResolveStridedMetadataPatterns(patterns);
}

bool usesSmallFloats(Operation *op) {
  auto isSmall = [](Type type) {
    auto scalar = dyn_cast<FloatType>(getElementTypeOrSelf(type));
    return scalar && scalar.getWidth() < 16;
  };
  return llvm::any_of(op->getOperandTypes(), isSmall) ||
         llvm::any_of(op->getResultTypes(), isSmall);
}

/// Whether `op` may be one for `populateRewrites` or `populateChipRewrites`.
static bool needsRewrites(Operation *op) {
  if (auto narrowing = dyn_cast<arith::TruncFOp>(op);
      narrowing && narrowing.getRoundingmode())
    return true;
  if (isa_and_present<arith::ArithDialect>(op->getDialect()))
    return isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(
               op) ||
           usesSmallFloats(op);
  return isa<memref::CollapseShapeOp, memref::ExpandShapeOp, memref::ReallocOp,
             memref::ReshapeOp, memref::SubViewOp>(op) ||
         isa_and_present<affine::AffineDialect, amdgpu::AMDGPUDialect,
                         vector::VectorDialect>(op->getDialect());
}

/// The functions that hold an operation for which `wanted` is true.
static SmallVector<Operation *>
functionsWith(Operation *root, function_ref<bool(Operation *)> wanted) {
  SmallVector<Operation *> functions;
  walkOwnCode(root, [&](Operation *function) {
    if (!isa<FunctionOpInterface>(function))
      return WalkResult::advance();
    if (function
            ->walk(
                [&](Operation *op) { return WalkResult(success(!wanted(op))); })
            .wasInterrupted())
      functions.push_back(function);
    return WalkResult::skip();
  });
  return functions;
}

/// Some folders are unsound, so they are only a last resort.
ConversionConfig conversionConfig(bool avoidMiscompiles) {
  ConversionConfig config;
  if (avoidMiscompiles)
    config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  return config;
}

/// Converts the operations of one dialect. What has no lowering stays, to be
/// reported at the end.
template <typename Dialect>
static LogicalResult
convertDialect(Operation *root, bool avoidMiscompiles,
               function_ref<void(RewritePatternSet &)> populate) {
  SmallVector<Operation *> functions = functionsWith(root, [](Operation *op) {
    return isa_and_present<Dialect>(op->getDialect());
  });
  if (functions.empty())
    return success();
  const FrozenRewritePatternSet &patterns = HsacoDialect::cachedPatterns(
      root->getContext(),
      Dialect::getDialectNamespace() + Twine(avoidMiscompiles), populate);
  ConversionTarget target(*root->getContext());
  target.markUnknownOpDynamicallyLegal(
      [&](Operation *op) -> std::optional<bool> {
        if (patterns.getOpSpecificNativePatterns().contains(op->getName()))
          return std::nullopt;
        return true;
      });
  return applyPartialConversion(functions, target, patterns,
                                conversionConfig(avoidMiscompiles));
}

LogicalResult lowerComplex(Operation *root, bool avoidMiscompiles) {
  return convertDialect<complex::ComplexDialect>(
      root, avoidMiscompiles, [](RewritePatternSet &patterns) {
        populateComplexToStandardConversionPatterns(patterns);
      });
}

/// Rewrites the buffer atomics that the chip lacks as compare-and-swap loops.
static LogicalResult emulateBufferAtomics(Operation *root,
                                          amdgpu::Chipset chipset) {
  SmallVector<Operation *> functions = functionsWith(
      root, llvm::IsaPred<
                amdgpu::RawBufferAtomicCmpswapOp, amdgpu::RawBufferAtomicFaddOp,
                amdgpu::RawBufferAtomicFmaxOp, amdgpu::RawBufferAtomicSmaxOp,
                amdgpu::RawBufferAtomicUminOp>);
  if (functions.empty())
    return success();
  ConversionTarget supported(*root->getContext());
  supported.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  RewritePatternSet patterns(root->getContext());
  amdgpu::populateAmdgpuEmulateAtomicsPatterns(supported, patterns, chipset);
  // The loop for a maximum would keep a NaN, which the instruction ignores.
  DenseSet<Operation *> usersOwn;
  root->walk([&](arith::MaximumFOp op) { usersOwn.insert(op); });
  if (failed(applyPartialConversion(functions, supported, std::move(patterns))))
    return failure();
  root->walk([&](arith::MaximumFOp op) {
    if (!usersOwn.contains(op))
      IRRewriter(op).replaceOpWithNewOp<arith::MaxNumFOp>(op, op.getLhs(),
                                                          op.getRhs());
  });
  return success();
}

namespace {
struct LowerStructurePass : impl::LowerStructurePassBase<LowerStructurePass> {
  using Base::Base;

  LogicalResult lowerAffine(Operation *root) {
    return convertDialect<affine::AffineDialect>(
        root, avoidMiscompiles, [](RewritePatternSet &patterns) {
          populateAffineToStdConversionPatterns(patterns);
          populateAffineToVectorConversionPatterns(patterns);
        });
  }

  /// Each pattern moves the rest of its block to a new one. This driver starts
  /// at the end, where that rest is short.
  void lowerControlFlow(Operation *root) {
    auto populate = [&](RewritePatternSet &patterns) {
      populateSCFToControlFlowConversionPatterns(patterns);
      if (avoidMiscompiles)
        populateIndexSwitchWorkaround(patterns);
    };
    auto isStructured = [](Operation *op) {
      return isa_and_present<scf::SCFDialect>(op->getDialect());
    };
    for (Operation *function : functionsWith(root, isStructured)) {
      SmallVector<Operation *> ops;
      function->walk([&](Operation *op) {
        if (isStructured(op) && op->getNumRegions())
          ops.push_back(op);
      });
      (void)applyOpPatternsGreedily(
          ops,
          HsacoDialect::cachedPatterns(
              &getContext(), "scf " + Twine(avoidMiscompiles), populate),
          GreedyRewriteConfig().enableFolding(false).setStrictness(
              GreedyRewriteStrictness::ExistingAndNewOps));
    }
  }

  /// Host code has no `chipset`.
  void rewrite(Operation *root, std::optional<amdgpu::Chipset> chipset) {
    auto populate = [&](RewritePatternSet &patterns) {
      populateRewrites(patterns, chipset ? Side::Device : Side::Host);
      if (avoidMiscompiles) {
        populateVectorAccessWorkarounds(patterns);
        populateTrustedFolds(patterns);
      }
      if (chipset)
        populateChipRewrites(patterns, *chipset);
    };
    std::string name = "rewrites " + std::to_string(avoidMiscompiles) +
                       (chipset ? chip.getValue() : "");
    // Merging blocks would change which threads meet at a barrier or shuffle.
    auto config =
        GreedyRewriteConfig()
            .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
            .enableFolding(!avoidMiscompiles);
    for (Operation *function : functionsWith(root, needsRewrites))
      (void)applyPatternsGreedily(
          function, HsacoDialect::cachedPatterns(&getContext(), name, populate),
          config);
  }

  LogicalResult lower(Operation *root) {
    std::optional<amdgpu::Chipset> chipset;
    if (!isa<ModuleOp>(root)) {
      FailureOr<Target> target = targetOf(chip, /*waveSize=*/0, root->getLoc());
      if (failed(target))
        return failure();
      chipset.emplace(target->chip().major, target->chip().minor,
                      target->chip().stepping);
    }
    // Affine operations give vector ones, whose lowering gives affine ones
    // again.
    if (failed(lowerAffine(root)))
      return failure();
    rewrite(root, chipset);
    if (failed(lowerAffine(root)))
      return failure();
    lowerControlFlow(root);
    return chipset ? emulateBufferAtomics(root, *chipset) : success();
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return lower(getOperation()); })))
      signalPassFailure();
  }
};
} // namespace

} // namespace hsaco
