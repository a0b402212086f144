// Lowers a gpu.module to the LLVM and ROCDL dialects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "Kernels.h"
#include "Lowering.h"
#include "Specialize.h"
#include "Stages.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Backend/Backend.h"

#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/ArithToAMDGPU/ArithToAMDGPU.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/AMDGPU/Transforms/Passes.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace hsaco {

static LowerToLLVMOptions loweringOptions(MLIRContext *context,
                                          unsigned indexBitwidth) {
  LowerToLLVMOptions options(context);
  options.dataLayout = llvm::DataLayout(amdgpuDataLayout());
  options.overrideIndexBitwidth(indexBitwidth);
  return options;
}

struct DeviceLowering::Impl {
  Impl(MLIRContext *context, const Target &target, unsigned indexBitwidth,
       const CompileOptions &options);

  void populateRewrites(RewritePatternSet &patterns) const;
  RewritePatternSet conversionPatterns();
  bool leaveOut(ArrayRef<Operation *> refused) const;
  LogicalResult emulateBufferAtomics(Operation *module) const;
  LogicalResult lower(gpu::GPUModuleOp module) const;

  Target target;
  bool barePointers, avoidMiscompiles;
  amdgpu::Chipset chipset;
  LLVMTypeConverter converter;
  StructuredLowering structured;
  ConversionTarget legal;
  FrozenRewritePatternSet workarounds, toLLVM;
};

DeviceLowering::Impl::Impl(MLIRContext *context, const Target &target,
                           unsigned indexBitwidth,
                           const CompileOptions &options)
    : target(target), barePointers(options.barePointers),
      avoidMiscompiles(options.avoidMiscompiles),
      chipset(target.chip().major, target.chip().minor, target.chip().stepping),
      converter(context, loweringOptions(context, indexBitwidth)),
      structured(
          avoidMiscompiles,
          [this](RewritePatternSet &patterns) { populateRewrites(patterns); }),
      legal(*context), toLLVM(conversionPatterns()) {
  legal.addLegalDialect("llvm", "rocdl");
  legal.addLegalOp<gpu::GPUModuleOp>();
  RewritePatternSet patterns(context);
  populateVectorMaskWorkarounds(patterns);
  populateShapeWorkarounds(patterns);
  populateLoopCounterWorkaround(patterns);
  populateLaneMoveWorkarounds(patterns, indexBitwidth);
  workarounds = std::move(patterns);
}

void DeviceLowering::Impl::populateRewrites(RewritePatternSet &patterns) const {
  bool hasFp8 =
      chipset == amdgpu::Chipset(9, 4, 2) || amdgpu::hasOcpFp8(chipset);
  arith::populateArithToAMDGPUConversionPatterns(
      patterns, hasFp8, /*saturateFP8Truncf=*/false,
      /*allowPackedF16Rtz=*/false,
      /*supportsScaledExtTrunc=*/chipset == amdgpu::Chipset(9, 5, 0), chipset,
      /*benefit=*/2);
  amdgpu::populateAmdgpuResolveStridedMetadataPatterns(patterns);
}

RewritePatternSet DeviceLowering::Impl::conversionPatterns() {
  RewritePatternSet patterns(&converter.getContext());
  amdgpu::populateCommonGPUTypeAndAttributeConversions(converter);
  populateAMDGPUToROCDLConversionPatterns(converter, patterns, chipset);
  populateGpuToROCDLConversionPatterns(converter, patterns,
                                       gpu::amd::Runtime::HIP, chipset);
  // `expandMath` has already chosen what calls ocml.
  llvm::erase_if(patterns.getNativePatterns(), [](const auto &pattern) {
    std::optional<OperationName> root = pattern->getRootKind();
    return root &&
           llvm::is_contained({"math", "arith"}, root->getDialectNamespace());
  });
  populateCoreToLLVMPatterns(converter, patterns);
  return patterns;
}

/// Replaces each operation with values that the optimiser knows nothing of.
/// Fails if that would leave no valid module.
bool DeviceLowering::Impl::leaveOut(ArrayRef<Operation *> refused) const {
  ExpansionState state;
  for (Operation *op : llvm::reverse(refused)) {
    if (op->getNumRegions() || op->hasTrait<OpTrait::IsTerminator>() ||
        isa<SymbolOpInterface>(op))
      return false;
    Emitter b(op, state);
    for (Value result : op->getResults()) {
      if (result.use_empty())
        continue;
      Type type = converter.convertType(result.getType());
      if (!type)
        return false;
      Value address = LLVM::IntToPtrOp::create(
          b, LLVM::LLVMPointerType::get(b.getContext()), b.i64(4096));
      result.replaceAllUsesWith(
          b.viewAs(LLVM::LoadOp::create(b, type, address), result.getType()));
    }
    op->erase();
  }
  return true;
}

/// Rewrites the buffer atomics that the chip lacks as compare-and-swap loops.
LogicalResult
DeviceLowering::Impl::emulateBufferAtomics(Operation *module) const {
  auto isOther = [](Operation *op) {
    return WalkResult(success(
        !op->getName().getStringRef().starts_with("amdgpu.raw_buffer_atomic")));
  };
  if (!module->walk(isOther).wasInterrupted())
    return success();
  ConversionTarget supported(*module->getContext());
  supported.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  RewritePatternSet patterns(module->getContext());
  amdgpu::populateAmdgpuEmulateAtomicsPatterns(supported, patterns, chipset);
  return applyPartialConversion(module, supported, std::move(patterns));
}

/// Gives the attributions that have no address space their own.
static void placeAttributions(gpu::GPUFuncOp function) {
  auto b = OpBuilder::atBlockBegin(&function.front());
  auto place = [&](ArrayRef<BlockArgument> buffers, gpu::AddressSpace space) {
    for (Value buffer : buffers) {
      auto flat = llvm::cast<MemRefType>(buffer.getType());
      if (flat.getMemorySpace())
        continue;
      buffer.setType(MemRefType(MemRefType::Builder(flat).setMemorySpace(
          b.getAttr<gpu::AddressSpaceAttr>(space))));
      auto cast =
          memref::MemorySpaceCastOp::create(b, function.getLoc(), flat, buffer);
      buffer.replaceAllUsesExcept(cast, cast);
    }
  };
  place(function.getWorkgroupAttributions(), gpu::AddressSpace::Workgroup);
  place(function.getPrivateAttributions(), gpu::AddressSpace::Private);
}

LogicalResult DeviceLowering::Impl::lower(gpu::GPUModuleOp module) const {
  SmallVector<StringAttr> neverInlined;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    // Its wrapper would take the place of a library's function.
    function->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
    if (function->hasAttr("no_inline"))
      neverInlined.push_back(function.getNameAttr());
    if (auto withAttributions = dyn_cast<gpu::GPUFuncOp>(*function))
      placeAttributions(withAttributions);
    keepHeavyLoopsRolled(function);
    if (barePointers && isKernel(function))
      useBarePointers(function, converter);
  }

  if (avoidMiscompiles)
    applyOnce(module, workarounds);
  auto expand = [&](Operation *op, Emitter &b) {
    ThreadIds ids(b, target, op->getParentOfType<FunctionOpInterface>());
    (void)(expandIds(op, b, ids, target) ||
           expandCrossLane(op, b, ids, target, converter) ||
           expandPrinting(op, b, target) || expandMath(op, b, Side::Device) ||
           expandArithmetic(op, b, converter.getIndexTypeBitwidth()) ||
           expandMemory(op, b) || expandVector(op, b) ||
           expandPointerCast(op, b, converter));
  };
  if (failed(structured.lowerComplex(module)) ||
      failed(expandEach(module, expand)) ||
      failed(structured.lowerStructure(module)) ||
      failed(emulateBufferAtomics(module)) ||
      failed(convertToLLVM(module, legal, toLLVM, target.chip().name,
                           avoidMiscompiles)))
    return failure();

  if (!neverInlined.empty()) {
    SymbolTable symbols(module);
    for (StringAttr name : neverInlined)
      symbols.lookup<LLVM::LLVMFuncOp>(name).setNoInline(true);
  }
  return success();
}

DeviceLowering::DeviceLowering(MLIRContext *context, const Target &target,
                               unsigned indexBitwidth,
                               const CompileOptions &options)
    : impl(std::make_unique<Impl>(context, target, indexBitwidth, options)) {}

DeviceLowering::~DeviceLowering() = default;

OwningOpRef<ModuleOp>
DeviceLowering::lower(Operation *gpuModule,
                      ArrayRef<Operation *> refused) const {
  OwningOpRef<ModuleOp> holder = ModuleOp::create(gpuModule->getLoc());
  IRMapping mapping;
  auto module = cast<gpu::GPUModuleOp>(gpuModule->clone(mapping));
  holder->push_back(module);
  module->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                  StringAttr::get(module.getContext(), amdgpuDataLayout()));

  auto copies = llvm::map_to_vector(
      refused, [&](Operation *op) { return mapping.lookup(op); });
  if (!impl->leaveOut(copies) || failed(impl->lower(module)))
    return {};
  return holder;
}

} // namespace hsaco
