// Lowers the host code of a program to the LLVM dialect.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CoreToLLVM.h"
#include "Lowering.h"
#include "StridedTransfers.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/Workarounds/Workarounds.h"

#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_CONVERTHOSTTOLLVMPASS
#include "ConversionPasses.h.inc"

namespace {
struct ConvertHostToLLVMPass
    : impl::ConvertHostToLLVMPassBase<ConvertHostToLLVMPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerLoweringDialects(registry);
  }

  LogicalResult convert(ModuleOp program) {
    MLIRContext *context = program.getContext();
    LLVMTypeConverter converter(context);
    populateGpuMemorySpaceAttributeConversions(
        converter, [](gpu::AddressSpace) { return 0; });
    RewritePatternSet patterns(context);
    populateCoreToLLVMPatterns(converter, patterns);
    populateGpuToLLVMConversionPatterns(converter, patterns, barePointers);
    populateStridedTransferPatterns(converter, patterns);

    // Launches and binaries stay for the translation to LLVM IR.
    ConversionTarget target(*context);
    target.addLegalDialect("llvm", "omp");
    populateInterfacePatterns(target, converter, patterns);
    target.addLegalOp<ModuleOp, gpu::BinaryOp, gpu::GPUModuleOp>();
    target.markOpRecursivelyLegal<gpu::GPUModuleOp>();
    target.addDynamicallyLegalOp<gpu::LaunchFuncOp>(
        [&](Operation *op) { return converter.isLegal(op); });
    if (failed(convertToLLVM(program, target, std::move(patterns), "the host",
                             avoidMiscompiles)))
      return failure();
    if (avoidMiscompiles) {
      extendPrintedHalves(program);
      releaseLaunchStack(program);
    }
    return failure(program->hasAttr(HsacoDialect::hasErrorsAttr));
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return convert(getOperation()); })))
      signalPassFailure();
  }
};
} // namespace

void buildHostLowering(OpPassManager &pm, const CompileOptions &options) {
  if (options.avoidMiscompiles)
    pm.addPass(createAvoidMiscompilesPass());
  ExpandOpsPassOptions expand;
  expand.avoidMiscompiles = options.avoidMiscompiles;
  pm.addPass(createExpandOpsPass(expand));
  pm.addPass(createAssignStreamsPass());
  pm.addPass(createLowerStructurePass({/*chip=*/"", options.avoidMiscompiles}));
  pm.addPass(createConvertHostToLLVMPass(
      {options.barePointers, options.avoidMiscompiles}));
}

} // namespace hsaco
