// The pipelines of LLVM's optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "LongBlocks.h"
#include "ManyBranches.h"
#include "MaskedAccesses.h"
#include "OptimizerFence.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Backend/Backend.h"
#include "hsaco/Backend/HostOptimizer.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/LoopLoadElimination.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

using namespace llvm;

/// Whether `pass` would take quadratic time over a function this large.
static bool isTooLargeFor(StringRef pass, const Function &function) {
  if (is_contained({CorrelatedValuePropagationPass::name(),
                    LoopLoadEliminationPass::name(), LoopVectorizePass::name()},
                   pass))
    return hsaco::hasManyBlocks(function);
  return pass == SLPVectorizerPass::name() && hsaco::hasLongBlock(function);
}

static bool shouldRun(StringRef pass, Any unit) {
  const Function *function = nullptr;
  if (const auto *loop = any_cast<const Loop *>(&unit))
    function = (*loop)->getHeader()->getParent();
  else if (const auto *itself = any_cast<const Function *>(&unit))
    function = *itself;
  // Without LLVM's standard instrumentation, `optnone` is ours to honour.
  return !function ||
         !(function->hasOptNone() || isTooLargeFor(pass, *function));
}

static void runPipeline(Module &module, TargetMachine &machine,
                        function_ref<ModulePassManager(PassBuilder &)> build,
                        bool avoidMiscompiles = false) {
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(shouldRun);
  if (avoidMiscompiles)
    callbacks.registerShouldRunOptionalPassCallback(
        [](StringRef pass, Any unit) {
          if (const auto *loop = any_cast<const Loop *>(&unit))
            return !hsaco::workaround::skipsInOptimizer(pass, **loop);
          const auto *function = any_cast<const Function *>(&unit);
          return !function ||
                 !hsaco::workaround::skipsInOptimizer(pass, **function);
        });
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  tuning.CallGraphProfile = false;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  build(builder).run(module, modules);
}

void hsaco::removeUnreachable(Module &module) {
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(module, unused);
}

static void runPipeline(Module &module, TargetMachine &machine,
                        StringRef pipeline) {
  runPipeline(module, machine, [&](PassBuilder &builder) {
    ModulePassManager passes;
    cantFail(builder.parsePassPipeline(passes, pipeline));
    return passes;
  });
}

/// The hostcall routine of older libraries is `optnone` so that its control
/// flow stays as written. This leaves that alone, but makes one small function
/// of it and its eight helpers, which every module that prints has to compile.
static void flattenUnoptimized(Function &function, TargetMachine &machine) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      call->addFnAttr(Attribute::AlwaysInline);
  function.removeFnAttr(Attribute::OptimizeNone);
  runPipeline(*function.getParent(), machine,
              "always-inline,function(sroa<preserve-cfg>,dce)");
  function.addFnAttr(Attribute::OptimizeNone);
}

void hsaco::specializeLibraryCode(Module &module, TargetMachine &machine) {
  runPipeline(module, machine,
              "function(sccp,simplifycfg),globaldce,"
              "cgscc(inline,function(sroa,instsimplify,simplifycfg))");
  if (Function *hostcall = module.getFunction("__ockl_hostcall_internal");
      hostcall && hostcall->hasOptNone())
    flattenUnoptimized(*hostcall, machine);
  removeUnreachable(module);
}

static OptimizationLevel levelOf(unsigned number) {
  const OptimizationLevel levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  return levels[number];
}

void hsaco::optimize(Module &module, TargetMachine &machine,
                     const BackendOptions &options) {
  unsigned level = options.optLevel;
  if (options.avoidMiscompiles)
    workaround::beforeOptimizer(module);
  for_each(module, hideManyComparisons);
  runPipeline(
      module, machine,
      [&](PassBuilder &builder) {
        ModulePassManager passes =
            builder.buildPerModuleDefaultPipeline(levelOf(level));
        if (level > 0)
          passes.addPass(createModuleToFunctionPassAdaptor(LongBlocksPass()));
        return passes;
      },
      options.avoidMiscompiles);
  removeOptimizerFences(module);
  for_each(module, expandLongMaskedAccesses);
  if (options.avoidMiscompiles)
    workaround::afterOptimizer(module);
}

void hsaco::optimizeHostCode(Module &module, TargetMachine &machine,
                             std::optional<unsigned> level,
                             bool avoidMiscompiles) {
  if (avoidMiscompiles)
    workaround::beforeAnyOptimizer(module);
  if (level)
    runPipeline(
        module, machine,
        [&](PassBuilder &builder) {
          return builder.buildPerModuleDefaultPipeline(levelOf(*level));
        },
        avoidMiscompiles);
  removeOptimizerFences(module);
  if (avoidMiscompiles)
    workaround::afterHostOptimizer(module);
}
