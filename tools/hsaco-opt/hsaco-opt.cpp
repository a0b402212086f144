// mlir-opt with the gpu-to-hsaco pass and its pipeline.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Common/CommandLine.h"
#include "Common/MlirInput.h"
#include "Common/Stopping.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Conversion/Passes.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace hsaco;

constexpr StringLiteral help = R"(
Usage: hsaco-opt [FILE] [-o OUT] PASSES...

mlir-opt, with these passes and their stages (--hsaco-*):
  --gpu-to-hsaco="OPTIONS"                 each gpu.module becomes a gpu.binary
  --gpu-lower-to-hsaco-pipeline="OPTIONS"  the same, and host code goes to LLVM
  --convert-gpu-module-to-rocdl="OPTIONS"  each gpu.module goes to LLVM and ROCDL

Their options, with spaces between them:
  chip=LIST                  chips or target ids (gfx942,gfx90a:xnack-)
  features=LIST              wave-size=32|64            opt-level=0..3
  code-object-version=4..6   max-block-size=N           index-bitwidth=32|64
  bare-pointers=true         fast-math=true             debug-info=true
  link=FILES                 device-libs=DIR            linker=PATH
  dump-dir=DIR               cache-dir=DIR              test-mode=true
  llvm-options=LIST          atomics=system|device|relaxed
  daz=true                   unsafe-math=true           finite-only=true
  unsafe-sqrt=true           place-buffers=true         avoid-miscompiles=false

--compile-timeout=SECONDS (300) limits the time for each module.
All of mlir-opt's passes and flags work too; --help-hidden lists them.

Example:
  hsaco-opt kernels.mlir --gpu-to-hsaco="chip=gfx942" -o binaries.mlir
)";

namespace {
/// Verifies the input in MLIR's place, and then runs the user's passes.
struct VerifyThenRun : mlir::PassWrapper<VerifyThenRun, mlir::OperationPass<>> {
  explicit VerifyThenRun(const mlir::OpPassManager &passes) : passes(passes) {}

  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    passes.getDependentDialects(registry);
  }
  void runOnOperation() override {
    if (failed(verifyInput(getOperation())) ||
        failed(runPipeline(passes, getOperation())))
      signalPassFailure();
  }

  mlir::OpPassManager passes;
};
} // namespace

static void verifyInFirstPass(mlir::MlirOptMainConfig &config) {
  auto setUp = [given = config](mlir::PassManager &pm) {
    if (failed(given.setupPassPipeline(pm)))
      return failure();
    auto pass = std::make_unique<VerifyThenRun>(pm);
    pm.clear();
    pm.addPass(std::move(pass));
    return success();
  };
  config.verifyOnParsing(false).setPassPipelineSetupFn(setUp);
}

static Error run(StringRef inputPath, StringRef outputPath,
                 mlir::DialectRegistry &registry) {
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  bool onlyLists = config.shouldListPasses() || config.shouldShowDialects();
  Expected<std::unique_ptr<MemoryBuffer>> input =
      onlyLists ? MemoryBuffer::getMemBuffer("") : readInput(inputPath);
  if (input)
    input = decodeInput(std::move(*input));
  if (!input)
    return input.takeError();

  if (config.shouldVerifyOnParsing() && mayCrashVerifier((*input)->getBuffer()))
    verifyInFirstPass(config);
  CrashMessage crash(
      "MLIR crashed on this input; it may be damaged or nested too deeply",
      CrashMessage::Blame::InputOrTool);
  std::string output;
  raw_string_ostream stream(output);
  if (failed(mlir::MlirOptMain(
          outputPath == "-" ? static_cast<raw_ostream &>(outs()) : stream,
          std::move(*input), registry, config)))
    return alreadyReported();
  return outputPath == "-" ? Error::success() : writeFile(outputPath, output);
}

int main(int argc, char **argv) {
  mlir::registerAllPasses();
  registerHsacoPasses();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registerHsacoDialects(registry);
  registry.addExtension(
      +[](mlir::MLIRContext *context, mlir::BuiltinDialect *) {
        watchCompiles(*context);
      });

  StopConditions stop;
  cl::opt<std::string> input(cl::Positional, cl::init("-"));
  cl::opt<std::string> output("o", cl::init("-"));
  mlir::registerCLIOptions("hsaco-opt", registry);
  // An error in a module would otherwise print all of it.
  if (cl::Option *printOp =
          cl::getRegisteredOptions().lookup("mlir-print-op-on-diagnostic"))
    static_cast<cl::opt<bool> *>(printOp)->setInitialValue(false);
  parseCommandLine(argc, argv, help);
  if (Error error = stop.install())
    return finishTool(std::move(error));
  return finishTool(run(input, output, registry));
}
