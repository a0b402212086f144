// The gpu-to-hsaco pass and the whole-program pipeline.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binaries.h"
#include "Conversion/Lowering.h"
#include "Conversion/PassOptions.h"

#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace hsaco {

static std::unique_ptr<Pass> createEmbedKernelsPass();

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#define GEN_PASS_DEF_GPUTOHSACO
#define GEN_PASS_DEF_EMBEDKERNELSPASS
#include "CompilerPasses.h.inc"

namespace {

template <typename Base>
class CompilingPass : public WithCompileOptions<Base> {
public:
  /// Without a `compiler`, each run has one of its own.
  explicit CompilingPass(const CompileOptions &options = {},
                         std::shared_ptr<Compiler> compiler = {})
      : WithCompileOptions<Base>(options), given(std::move(compiler)) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    compiler()->getImpl().registerDialects(registry);
  }

protected:
  LogicalResult compile(ObjectForm form) {
    CompileOptions options = this->options();
    auto results = compileProgram(compiler()->getImpl(), this->getOperation(),
                                  options, OutputKind::Hsaco, observers());
    if (failed(results))
      return failure();
    for (const ModuleResult &result : *results)
      replaceWithBinary(result, options.testMode ? ObjectForm::HexText : form);
    return success();
  }

private:
  std::shared_ptr<Compiler> compiler() const {
    return given ? given : std::make_shared<Compiler>();
  }

  StageObservers observers() {
    PassInstrumentor *instrumentor =
        this->getAnalysisManager().getPassInstrumentor();
    if (!instrumentor)
      return {};
    // A pass can show other stages to --mlir-timing only as analyses.
    auto timer = [instrumentor,
                  program = this->getOperation()](StringRef stage) {
      auto name = StringAttr::get(program->getContext(), stage);
      auto id = TypeID::getFromOpaquePointer(name.getAsOpaquePointer());
      instrumentor->runBeforeAnalysis(name, id, program);
      return [=] { instrumentor->runAfterAnalysis(name, id, program); };
    };
    return {timer, instrumentor};
  }

  std::shared_ptr<Compiler> given;
};

struct GpuToHsaco : CompilingPass<impl::GpuToHsacoBase<GpuToHsaco>> {
  using CompilingPass::CompilingPass;

  void runOnOperation() override {
    OpPassManager outlining(ModuleOp::getOperationName());
    outlining.addPass(createOutlineKernelsPass());
    if (failed(runPipeline(outlining, getOperation())) ||
        failed(compile(ObjectForm::Separate)))
      signalPassFailure();
  }
};

struct EmbedKernelsPass
    : CompilingPass<impl::EmbedKernelsPassBase<EmbedKernelsPass>> {
  EmbedKernelsPass() = default;
  EmbedKernelsPass(const CompileOptions &options,
                   std::shared_ptr<Compiler> compiler)
      : CompilingPass(options, std::move(compiler)) {
    defersFailure = true;
  }

  void runOnOperation() override {
    if (succeeded(compile(ObjectForm::Bundled)))
      return;
    if (!defersFailure)
      return signalPassFailure();
    getOperation()->setAttr(HsacoDialect::hasErrorsAttr,
                            UnitAttr::get(&getContext()));
  }
};

struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  DeclaredOptions<mlir::detail::PassOptions> declared{*this};
};

} // namespace

static std::unique_ptr<Pass> createEmbedKernelsPass() {
  return std::make_unique<EmbedKernelsPass>();
}

std::unique_ptr<Pass> createGpuToHsacoPass(const CompileOptions &options,
                                           std::shared_ptr<Compiler> compiler) {
  return std::make_unique<GpuToHsaco>(options, std::move(compiler));
}

std::unique_ptr<Pass> createGpuToHsacoPass(const CompileOptions &options) {
  return createGpuToHsacoPass(options, nullptr);
}

void buildFrontEndLowering(OpPassManager &pm, const CompileOptions &options) {
  pm.addPass(createInlineAsyncPass());
  pm.addPass(createBufferizePass({options.avoidMiscompiles}));
  pm.addPass(createMapLoopsPass({options.avoidMiscompiles}));
  pm.addPass(createPlaceBuffersPass({/*onlyConstants=*/!options.placeBuffers}));
}

void buildGpuLowerToHsacoPipeline(OpPassManager &pm,
                                  const CompileOptions &options,
                                  std::shared_ptr<Compiler> compiler) {
  buildFrontEndLowering(pm, options);
  pm.addPass(createOutlineKernelsPass());
  pm.addPass(createSpecializeKernelsPass());
  // Launches are checked against their code while they still have MLIR's types.
  pm.addPass(std::make_unique<EmbedKernelsPass>(options, std::move(compiler)));
  buildHostLowering(pm, options);
}

void buildGpuLowerToHsacoPipeline(OpPassManager &pm,
                                  const CompileOptions &options) {
  buildGpuLowerToHsacoPipeline(pm, options, nullptr);
}

void registerHsacoPasses() {
  registerTransformPasses();
  registerConversionPasses();
  registerCompilerPasses();
  // MLIR lets a pass be registered twice, but not a pipeline.
  static PassPipelineRegistration<PipelineOptions> pipeline(
      "gpu-lower-to-hsaco-pipeline",
      "Lower a whole program: kernels to AMD code objects, host code to the "
      "LLVM dialect",
      [](OpPassManager &pm, const PipelineOptions &options) {
        buildGpuLowerToHsacoPipeline(pm, options.declared.get());
      });
}

} // namespace hsaco
