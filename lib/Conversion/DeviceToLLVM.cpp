// Converts a gpu.module to the LLVM and ROCDL dialects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Atomics.h"
#include "CoreToLLVM.h"
#include "Lowering.h"
#include "SubgroupMatrix.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/Emitter.h"
#include "Transforms/PassSupport.h"
#include "Transforms/Workarounds/Workarounds.h"

#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_CONVERTDEVICETOLLVMPASS
#include "ConversionPasses.h.inc"

static std::string dataLayout() {
  return llvm::Triple(amdgpuTriple).computeDataLayout();
}

namespace {

struct DeviceTypeConverter : LLVMTypeConverter {
  DeviceTypeConverter(MLIRContext *context, unsigned indexBitwidth)
      : LLVMTypeConverter(context, optionsFor(context, indexBitwidth)) {
    amdgpu::populateCommonGPUTypeAndAttributeConversions(*this);
    populateAMDGPUTypeAndAttributeConversions(*this);
  }

  static LowerToLLVMOptions optionsFor(MLIRContext *context,
                                       unsigned indexBitwidth) {
    LowerToLLVMOptions options(context);
    options.dataLayout = llvm::DataLayout(dataLayout());
    options.overrideIndexBitwidth(indexBitwidth);
    return options;
  }
};

/// What all modules and threads share for one chip, wave size and width of
/// index.
struct DeviceConversion {
  DeviceConversion(MLIRContext *context, const Chip &chip, unsigned waveSize,
                   unsigned indexBitwidth)
      : converter(context, indexBitwidth), target(*context) {
    amdgpu::Chipset chipset(chip.major, chip.minor, chip.stepping);
    RewritePatternSet set(context);
    populateAMDGPUToROCDLConversionPatterns(converter, set, chipset);
    populateGpuToROCDLConversionPatterns(converter, set, gpu::amd::Runtime::HIP,
                                         chipset);
    // hsaco-expand-ops has already chosen what calls ocml.
    llvm::erase_if(set.getNativePatterns(), [](const auto &pattern) {
      std::optional<OperationName> root = pattern->getRootKind();
      return root && isa_and_present<arith::ArithDialect, math::MathDialect>(
                         root->getDialect());
    });
    populateCoreToLLVMPatterns(converter, set);
    populateSubgroupMatrixPatterns(converter, set, chip, waveSize);
    populateInterfacePatterns(target, converter, set);
    patterns = std::move(set);
    target.addLegalDialect<LLVM::LLVMDialect, ROCDL::ROCDLDialect>();
    target.addLegalOp<gpu::GPUModuleOp>();
  }

  DeviceTypeConverter converter;
  ConversionTarget target;
  FrozenRewritePatternSet patterns;
};

} // namespace

/// Lowers a cast from a pointer to a 0-d memref, as `rebuildMemRef` makes them.
static void lowerPointerCast(UnrealizedConversionCastOp op,
                             const LLVMTypeConverter &converter) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1)
    return;
  Value pointer = op->getOperand(0);
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (!isa<LLVM::LLVMPointerType>(pointer.getType()) || !type ||
      type.getRank() || !converter.convertType(type))
    return;
  ExpansionState state;
  Emitter b(op, state);
  Value descriptor = LLVM::ZeroOp::create(b, converter.convertType(type));
  for (int64_t allocatedAndAligned : {0, 1})
    descriptor = LLVM::InsertValueOp::create(b, descriptor, pointer,
                                             ArrayRef(allocatedAndAligned));
  b.replaceWith(b.viewAs(descriptor, type));
}

LogicalResult leaveOut(ArrayRef<Operation *> refused, gpu::GPUModuleOp module,
                       const CompileOptions &options) {
  if (refused.empty())
    return success();
  DeviceTypeConverter converter(module.getContext(),
                                indexBitwidthOf(module, options.indexBitwidth));
  ExpansionState state;
  for (Operation *op : llvm::reverse(refused)) {
    if (op->getNumRegions() || op->hasTrait<OpTrait::IsTerminator>() ||
        isa<SymbolOpInterface>(op))
      return failure();
    Emitter b(op, state);
    for (Value result : op->getResults()) {
      if (result.use_empty())
        continue;
      Type type = converter.convertType(result.getType());
      if (!type)
        return failure();
      Value address = LLVM::IntToPtrOp::create(
          b, LLVM::LLVMPointerType::get(b.getContext()), b.i64(4096));
      result.replaceAllUsesWith(
          b.viewAs(LLVM::LoadOp::create(b, type, address), result.getType()));
    }
    op->erase();
  }
  return success();
}

namespace {
struct ConvertDeviceToLLVMPass
    : impl::ConvertDeviceToLLVMPassBase<ConvertDeviceToLLVMPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registerInterfaceLoader(registry);
  }

  LogicalResult convert(gpu::GPUModuleOp module) {
    FailureOr<Target> target = targetOf(chip, waveSize, module.getLoc());
    if (failed(target))
      return failure();
    std::optional<AtomicScope> scope = parseAtomicScope(atomics);
    if (!scope)
      return emitError(module.getLoc(),
                       "atomics must be system, device or relaxed");
    MLIRContext *context = &getContext();
    unsigned bits = indexBitwidthOf(module, indexBitwidth);
    const auto &conversion = HsacoDialect::cached<DeviceConversion>(
        context,
        target->chip().name + " to LLVM " + Twine(bits) + " " +
            Twine(target->waveSize()) + describeInterfaces(context),
        [&] {
          return std::make_unique<DeviceConversion>(context, target->chip(),
                                                    target->waveSize(), bits);
        });

    module->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                    StringAttr::get(context, dataLayout()));
    module.walk([&](UnrealizedConversionCastOp cast) {
      lowerPointerCast(cast, conversion.converter);
    });
    SmallVector<StringAttr> neverInlined;
    for (auto function : module.getOps<FunctionOpInterface>())
      if (function->hasAttr("no_inline"))
        neverInlined.push_back(function.getNameAttr());
    if (failed(withAtomicScope(module, *scope, [&] {
          return convertToLLVM(module, conversion.target, conversion.patterns,
                               target->chip().name, avoidMiscompiles);
        })))
      return failure();
    if (avoidMiscompiles && target->chip().name == "gfx950")
      castSparseFactors(module);
    if (!neverInlined.empty()) {
      SymbolTable symbols(module);
      for (StringAttr name : neverInlined)
        symbols.lookup<LLVM::LLVMFuncOp>(name).setNoInline(true);
    }
    return success();
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return convert(getOperation()); })))
      signalPassFailure();
  }
};
} // namespace

} // namespace hsaco
