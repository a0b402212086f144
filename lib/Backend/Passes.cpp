// The LLVM pass pipelines.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "LongBlocks.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Backend/Backend.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/PassInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

using namespace llvm;

static bool shouldRun(StringRef pass, Any unit) {
  const Function *function = nullptr;
  if (const auto *loop = any_cast<const Loop *>(&unit))
    function = (*loop)->getHeader()->getParent();
  else if (const auto *itself = any_cast<const Function *>(&unit))
    function = *itself;
  // Without LLVM's standard instrumentation, `optnone` is ours to honour.
  return !function ||
         !(function->hasOptNone() || (pass == SLPVectorizerPass::name() &&
                                      hsaco::hasLongBlock(*function)));
}

static void runPipeline(Module &module, TargetMachine &machine,
                        function_ref<ModulePassManager(PassBuilder &)> build,
                        bool avoidMiscompiles = false) {
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(shouldRun);
  if (avoidMiscompiles)
    callbacks.registerShouldRunOptionalPassCallback(
        [](StringRef pass, Any unit) {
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

void hsaco::optimize(Module &module, TargetMachine &machine,
                     const BackendOptions &options) {
  unsigned level = options.optLevel;
  if (options.avoidMiscompiles)
    workaround::beforeOptimizer(module);
  const OptimizationLevel levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  runPipeline(
      module, machine,
      [&](PassBuilder &builder) {
        ModulePassManager passes =
            builder.buildPerModuleDefaultPipeline(levels[level]);
        if (level > 0)
          passes.addPass(createModuleToFunctionPassAdaptor(LongBlocksPass()));
        return passes;
      },
      options.avoidMiscompiles);
  if (options.avoidMiscompiles)
    workaround::afterOptimizer(module);
}

namespace {
/// Adds our own passes at their places as LLVM adds its code generator's.
class CodeGenPasses : public legacy::PassManager {
public:
  CodeGenPasses(const Module &module, TargetMachine &machine,
                bool avoidMiscompiles)
      : module(module), machine(machine), avoidMiscompiles(avoidMiscompiles) {}

  void add(Pass *pass) override {
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    StringRef name = info ? info->getPassArgument() : "";
    for (Pass *each : avoidMiscompiles
                          ? hsaco::workaround::replaceInCodeGenerator(
                                pass, name, module, machine)
                          : std::vector{pass}) {
      // The selector would turn invalid IR into wrong code.
      if (each == pass && name == "amdgpu-isel")
        PassManager::add(new CheckIr);
      PassManager::add(each);
    }
  }

private:
  struct CheckIr : FunctionPass {
    CheckIr() : FunctionPass(id) {}
    StringRef getPassName() const override { return "Check the IR"; }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
      usage.setPreservesAll();
    }
    bool runOnFunction(Function &function) override {
      std::string complaint;
      raw_string_ostream stream(complaint);
      if (verifyFunction(function, &stream))
        reportFatalInternalError("its passes made invalid IR of '" +
                                 function.getName() + "': " + complaint);
      return false;
    }
    static inline char id = 0;
  };

  const Module &module;
  TargetMachine &machine;
  bool avoidMiscompiles;
};
} // namespace

std::string hsaco::emit(Module &module, TargetMachine &machine,
                        CodeGenFileType type, bool avoidMiscompiles) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  {
    CodeGenPasses passes(module, machine, avoidMiscompiles);
    passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
      reportFatalInternalError(
          "the AMDGPU backend cannot write this kind of file");
    passes.run(module);
  }
  return bytes.str().str();
}
