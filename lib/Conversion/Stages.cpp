// The steps from structured dialects to LLVM that host and device code share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Stages.h"
#include "Expansions.h"
#include "Messages.h"
#include "Workarounds/Workarounds.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hsaco {

const FrozenRewritePatternSet &LazyPatterns::get(MLIRContext *context) const {
  std::call_once(once, [&] {
    RewritePatternSet set(context);
    populate(set);
    patterns = std::move(set);
  });
  return patterns;
}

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

static void populateRewrites(RewritePatternSet &patterns) {
  populateVectorRewrites(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateExpandF4E2M1Patterns(patterns);
  arith::populateExpandF8E8M0Patterns(patterns);
  arith::populateExpandScalingExtTruncPatterns(patterns);
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
}

static StringRef dialectOf(Operation *op) {
  return op->getName().getDialectNamespace();
}

static bool usesTinyFloats(Operation *op) {
  auto isTiny = [](Type type) {
    auto scalar = dyn_cast<FloatType>(getElementTypeOrSelf(type));
    return scalar && scalar.getWidth() < 16;
  };
  return llvm::any_of(op->getOperandTypes(), isTiny) ||
         llvm::any_of(op->getResultTypes(), isTiny);
}

/// Whether `op` may be one for `populateRewrites` or the target's own.
static bool needsRewrites(Operation *op) {
  StringRef name = op->getName().stripDialect(), dialect = dialectOf(op);
  if (dialect == "memref")
    return name.contains("shape") || name == "subview" || name == "realloc";
  if (dialect != "arith")
    return dialect == "vector" || dialect == "amdgpu" || dialect == "affine";
  return name.starts_with("ceildiv") || name == "floordivsi" ||
         usesTinyFloats(op);
}

/// Visits what is under `root`, less the kernels left there for other vendors.
static void walkOwnCode(Operation *root,
                        function_ref<WalkResult(Operation *)> visit) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == root)
      return WalkResult::advance();
    return op->getName().getStringRef() == "gpu.module" ? WalkResult::skip()
                                                        : visit(op);
  });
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
static ConversionConfig conversionConfig(bool avoidMiscompiles) {
  ConversionConfig config;
  if (avoidMiscompiles)
    config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  return config;
}

/// Converts the operations of one dialect. What has no lowering stays, to be
/// reported at the end.
static LogicalResult convertDialect(Operation *root, StringRef dialect,
                                    const LazyPatterns &patterns,
                                    bool avoidMiscompiles) {
  SmallVector<Operation *> functions = functionsWith(
      root, [&](Operation *op) { return dialectOf(op) == dialect; });
  if (functions.empty())
    return success();
  const FrozenRewritePatternSet &frozen = patterns.get(root->getContext());
  ConversionTarget target(*root->getContext());
  target.markUnknownOpDynamicallyLegal(
      [&](Operation *op) -> std::optional<bool> {
        if (frozen.getOpSpecificNativePatterns().contains(op->getName()))
          return std::nullopt;
        return true;
      });
  return applyPartialConversion(functions, target, frozen,
                                conversionConfig(avoidMiscompiles));
}

StructuredLowering::StructuredLowering(
    bool avoidMiscompiles,
    std::function<void(RewritePatternSet &)> populateExtra)
    : avoidMiscompiles(avoidMiscompiles),
      complex([](RewritePatternSet &patterns) {
        populateComplexToStandardConversionPatterns(patterns);
      }),
      affine([](RewritePatternSet &patterns) {
        populateAffineToStdConversionPatterns(patterns);
        populateAffineToVectorConversionPatterns(patterns);
      }),
      rewrites([=](RewritePatternSet &patterns) {
        populateRewrites(patterns);
        if (avoidMiscompiles) {
          populateVectorAccessWorkarounds(patterns);
          populateTrustedFolds(patterns);
        }
        if (populateExtra)
          populateExtra(patterns);
      }),
      controlFlow([=](RewritePatternSet &patterns) {
        populateSCFToControlFlowConversionPatterns(patterns);
        if (avoidMiscompiles)
          populateIndexSwitchWorkaround(patterns);
      }) {}

LogicalResult StructuredLowering::lowerComplex(Operation *root) const {
  return convertDialect(root, "complex", complex, avoidMiscompiles);
}

LogicalResult StructuredLowering::lowerStructure(Operation *root) const {
  // Affine operations give vector ones, whose lowering gives affine ones again.
  if (failed(convertDialect(root, "affine", affine, avoidMiscompiles)))
    return failure();
  // Merging blocks would change which threads meet at a barrier or shuffle.
  auto config =
      GreedyRewriteConfig()
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
          .enableFolding(!avoidMiscompiles);
  for (Operation *function : functionsWith(root, needsRewrites))
    (void)applyPatternsGreedily(function, rewrites.get(root->getContext()),
                                config);
  return success(
      succeeded(convertDialect(root, "affine", affine, avoidMiscompiles)) &&
      succeeded(convertDialect(root, "scf", controlFlow, avoidMiscompiles)));
}

void populateCoreToLLVMPatterns(const LLVMTypeConverter &converter,
                                RewritePatternSet &patterns) {
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateGenericAtomicPattern(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
}

static void reportLeftover(Operation *op, StringRef place) {
  // A pattern may have said why.
  if (hasCapturedErrorAt(op->getLoc()))
    return;
  InFlightDiagnostic error = emitError(op->getLoc());
  error << "'" << op->getName() << "' ";
  if (op->getNumOperands() || op->getNumResults())
    error << "of type "
          << FunctionType::get(op->getContext(), op->getOperandTypes(),
                               op->getResultTypes())
          << " ";
  error << "cannot be lowered for " << place;
  if (!llvm::is_contained({"affine", "amdgpu", "arith", "builtin", "cf",
                           "complex", "func", "gpu", "index", "math", "memref",
                           "scf", "ub", "vector"},
                          dialectOf(op)))
    error << "; lower the " << dialectOf(op) << " dialect first";
  else if (dialectOf(op) == "arith" && usesTinyFloats(op))
    error << "; small floats can only be converted, and only in the chip's own "
             "formats "
             "(FNUZ on gfx942, OCP on gfx950 and gfx12)";
}

LogicalResult convertToLLVM(Operation *root, const ConversionTarget &target,
                            const FrozenRewritePatternSet &patterns,
                            StringRef place, bool avoidMiscompiles) {
  if (failed(applyPartialConversion(root, target, patterns,
                                    conversionConfig(avoidMiscompiles))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts, remainingCasts;
  bool isComplete = true;
  walkOwnCode(root, [&](Operation *op) {
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op)) {
      casts.push_back(cast);
    } else if (!target.isLegal(op)) {
      reportLeftover(op, place);
      isComplete = false;
      return WalkResult::skip();
    }
    return WalkResult::advance();
  });
  if (!isComplete)
    return failure();
  reconcileUnrealizedCasts(casts, &remainingCasts);
  for (Operation *cast : remainingCasts)
    reportLeftover(cast, place);
  return success(remainingCasts.empty());
}

} // namespace hsaco
