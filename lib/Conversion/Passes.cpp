// The gpu-to-hsaco pass and the whole-program pipeline.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Conversion/Passes.h"
#include "Binaries.h"
#include "Dialects.h"
#include "Lowering.h"
#include "Messages.h"
#include "Outline.h"
#include "Specialize.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace hsaco {

static std::unique_ptr<Pass> createPipelinePass(const CompileOptions &options);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#define GEN_PASS_DEF_GPUTOHSACO
#define GEN_PASS_DEF_GPULOWERTOHSACOPIPELINE
#include "Passes.h.inc"

namespace {

template <typename T>
void assign(T &value, const Pass::Option<T> &option) {
  value = option.getValue();
}

void assign(std::vector<std::string> &values,
            const Pass::ListOption<std::string> &option) {
  values.assign(option.begin(), option.end());
}

/// What the pass and the pipeline share. `Base` has the options.
template <typename Base>
class CompilingPass : public Base {
public:
  CompilingPass() = default;
  explicit CompilingPass(CompileOptions options) {
    forEachOption(options, [](auto &own, const auto &given) { own = given; });
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registerLoweringDialects(registry);
  }

protected:
  CompileOptions options() {
    CompileOptions options;
    forEachOption(options, [](auto &own, auto &given) { assign(given, own); });
    return options;
  }

  LogicalResult outline() {
    return outlineWith(this->getOperation(), [&](OpPassManager &pm) {
      return this->runPipeline(pm, this->getOperation());
    });
  }

  LogicalResult compile(ObjectForm form) {
    auto results = compileProgram(this->getOperation(), options(),
                                  OutputKind::Hsaco, stageTimer());
    if (failed(results))
      return failure();
    for (const ModuleResult &result : *results)
      replaceWithBinary(result, this->testMode ? ObjectForm::HexText : form);
    return success();
  }

  /// A pass can reach `--mlir-timing` only by reporting analyses.
  StageTimer stageTimer() {
    PassInstrumentor *instrumentor =
        this->getAnalysisManager().getPassInstrumentor();
    if (!instrumentor)
      return {};
    return [instrumentor, program = this->getOperation()](StringRef stage) {
      auto name = StringAttr::get(program->getContext(), stage);
      auto id = TypeID::getFromOpaquePointer(name.getAsOpaquePointer());
      instrumentor->runBeforeAnalysis(name, id, program);
      return [=] { instrumentor->runAfterAnalysis(name, id, program); };
    };
  }

private:
  template <typename Visitor>
  void forEachOption(CompileOptions &options, Visitor visit) {
    visit(this->chips, options.chips);
    visit(this->features, options.features);
    visit(this->waveSize, options.waveSize);
    visit(this->optLevel, options.optLevel);
    visit(this->codeObjectVersion, options.codeObjectVersion);
    visit(this->testMode, options.testMode);
    visit(this->maxBlockSize, options.maxBlockSize);
    visit(this->barePointers, options.barePointers);
    visit(this->indexBitwidth, options.indexBitwidth);
    visit(this->fastMath, options.fastMath);
    visit(this->debugInfo, options.debugInfo);
    visit(this->link, options.link);
    visit(this->deviceLibs, options.deviceLibs);
    visit(this->linker, options.linker);
    visit(this->dumpDir, options.dumpDir);
    visit(this->cacheDir, options.cacheDir);
    visit(this->avoidMiscompiles, options.avoidMiscompiles);
  }
};

struct GpuToHsaco : CompilingPass<impl::GpuToHsacoBase<GpuToHsaco>> {
  using CompilingPass::CompilingPass;

  void runOnOperation() override {
    if (failed(outline()) || failed(compile(ObjectForm::Separate)))
      signalPassFailure();
  }
};

struct GpuLowerToHsacoPipeline
    : CompilingPass<
          impl::GpuLowerToHsacoPipelineBase<GpuLowerToHsacoPipeline>> {
  using CompilingPass::CompilingPass;

  void runOnOperation() override {
    if (failed(outline()))
      return signalPassFailure();
    specializeKernels(getOperation());
    // The host embeds one object of a binary, so that must serve every chip.
    bool isCompiled = succeeded(compile(ObjectForm::Bundled));

    // Even after an error, since the host code may have its own.
    Messages messages;
    bool isLowered = false;
    {
      MessageRouter router(&getContext());
      MessageCapture capture(messages);
      isLowered = succeeded(lowerHost(getOperation(), options()));
    }
    emitMessages(messages);
    if (!isCompiled || !isLowered)
      signalPassFailure();
  }
};

} // namespace

std::unique_ptr<Pass> createGpuToHsacoPass(const CompileOptions &options) {
  return std::make_unique<GpuToHsaco>(options);
}

static std::unique_ptr<Pass> createPipelinePass(const CompileOptions &options) {
  return std::make_unique<GpuLowerToHsacoPipeline>(options);
}

void buildGpuLowerToHsacoPipeline(OpPassManager &pm,
                                  const CompileOptions &options) {
  pm.addPass(createPipelinePass(options));
}

void registerHsacoPasses() { registerGeneratedPasses(); }

} // namespace hsaco
