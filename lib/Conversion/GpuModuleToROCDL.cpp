// The stages that lower a gpu.module, and the pass that runs them in place.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "PassOptions.h"
#include "Targets.h"
#include "Transforms/Checks.h"
#include "Transforms/Diagnostics.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_CONVERTGPUMODULETOROCDLPASS
#include "ConversionPasses.h.inc"

SmallVector<Operation *> checkForLowering(const DeviceModule &module,
                                          const Target &target,
                                          const CompileOptions &options) {
  return checkModule(module, target,
                     {options.indexBitwidth, options.barePointers,
                      /*hasLibraries=*/!options.link.empty()});
}

void buildDeviceLowering(OpPassManager &pm, const Target &target,
                         const CompileOptions &options) {
  std::string chip = target.chip().name.str();
  pm.addPass(createPrepareKernelsPass({options.barePointers}));
  if (options.avoidMiscompiles)
    pm.addPass(createAvoidMiscompilesPass({options.indexBitwidth}));
  pm.addPass(
      createExpandOpsPass({chip, target.waveSize(), options.indexBitwidth,
                           options.avoidMiscompiles}));
  pm.addPass(createLowerStructurePass({chip, options.avoidMiscompiles}));
  pm.addPass(createConvertDeviceToLLVMPass(
      {chip, options.indexBitwidth, options.avoidMiscompiles, target.waveSize(),
       options.atomics}));
}

/// Records what gpu-to-hsaco could no longer tell from the lowered module.
static void markAsLowered(const DeviceModule &module,
                          const TargetChoice &choice) {
  gpu::GPUModuleOp op = module.op;
  Builder b(op);
  for (const SourceKernel &kernel : module.kernels) {
    if (isa<LLVM::LLVMFuncOp>(*kernel.function))
      continue;
    kernel.function->setAttr(
        HsacoDialect::signatureAttr,
        TypeAttr::get(FunctionOpInterface(kernel.function).getFunctionType()));
    if (choice.options.barePointers)
      kernel.function->setAttr(HsacoDialect::barePointersAttr, b.getUnitAttr());
  }
  op.setTargetsAttr(b.getArrayAttr(
      choice.toAttribute(b.getContext(), /*withLinkFiles=*/true)));
  op->setAttr(HsacoDialect::loweredAttr, b.getUnitAttr());
}

namespace {
struct ConvertGpuModuleToROCDLPass
    : WithCompileOptions<
          impl::ConvertGpuModuleToROCDLPassBase<ConvertGpuModuleToROCDLPass>> {
  using WithCompileOptions::WithCompileOptions;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerLoweringDialects(registry);
  }

  LogicalResult lower(const DeviceModule &module,
                      ArrayRef<TargetChoice> ofOptions) {
    gpu::GPUModuleOp op = module.op;
    auto choices =
        targetsOfModule(op.getTargetsAttr(), ofOptions, options(), op.getLoc());
    if (failed(choices))
      return failure();
    if (choices->size() > 1)
      return emitError(op.getLoc())
             << "a module can be lowered for one target, not "
             << choices->size() << "; name one, as in chip=gfx942";
    const TargetChoice &choice = choices->front();
    if (failed(checkLoweredFor(op, choice.target)))
      return failure();
    bool isRight =
        checkForLowering(module, choice.target, choice.options).empty();
    if (failed(checkLaunchSizes(module)) || !isRight)
      return failure();
    markAsLowered(module, choice);
    OpPassManager stages(gpu::GPUModuleOp::getOperationName());
    buildDeviceLowering(stages, choice.target, choice.options);
    return runPipeline(stages, op);
  }

  LogicalResult lowerAll(ModuleOp program) {
    auto ofOptions = targetsOfOptions(options(), program.getLoc());
    if (failed(ofOptions))
      return failure();
    bool isLowered = true;
    for (const DeviceModule &module :
         findDeviceModules(program, options().maxBlockSize))
      isLowered &= succeeded(lower(module, *ofOptions));
    return success(isLowered);
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return lowerAll(getOperation()); })))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass>
createConvertGpuModuleToROCDLPass(const CompileOptions &options) {
  return std::make_unique<ConvertGpuModuleToROCDLPass>(options);
}

} // namespace hsaco
