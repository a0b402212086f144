// Maps a Target to LLVM's machines, features and attributes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TargetMachines.h"

#include "hsaco/Backend/Backend.h"
#include "hsaco/Target/Error.h"

#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace hsaco;

static const llvm::Target &amdgpuBackend() {
  static const llvm::Target *backend = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    std::string unused;
    return TargetRegistry::lookupTarget(Triple(amdgpuTriple), unused);
  }();
  return *backend;
}

std::string hsaco::amdgpuDataLayout() {
  return Triple(amdgpuTriple).computeDataLayout();
}

std::string hsaco::targetKey(const hsaco::Target &target) {
  return formatv("{0} {1} {2}", target.chip().name, target.featureString(),
                 target.codeObjectVersion());
}

void TargetMachinePool::withGenerator(const hsaco::Target &target,
                                      function_ref<void(CodeGenerator &)> use) {
  std::string key = targetKey(target);
  std::unique_ptr<CodeGenerator> generator;
  {
    std::lock_guard lock(mutex);
    if (auto &generators = idle[key]; !generators.empty()) {
      generator = std::move(generators.back());
      generators.pop_back();
    }
  }
  if (!generator) {
    llvm::TargetOptions options;
    options.MCOptions.AsmVerbose = true;
    generator = std::make_unique<CodeGenerator>(
        std::unique_ptr<TargetMachine>(amdgpuBackend().createTargetMachine(
            Triple(amdgpuTriple), target.chip().name, target.featureString(),
            options, Reloc::PIC_, std::nullopt,
            *CodeGenOpt::getLevel(optLevel))));
  }
  use(*generator);
  std::lock_guard lock(mutex);
  idle[key].push_back(std::move(generator));
}

static std::unique_ptr<MCSubtargetInfo> describe(const Chip &chip) {
  return std::unique_ptr<MCSubtargetInfo>(amdgpuBackend().createMCSubtargetInfo(
      Triple(amdgpuTriple), chip.name, ""));
}

bool hsaco::chipHasFeature(const Chip &chip, StringRef feature) {
  return describe(chip)->checkFeatures(("+" + feature).str());
}

/// Whether the feature picks a mode or tunes the compiler. All others claim
/// hardware, and LLVM drops or miscompiles a kernel when the claim is false.
static bool isOptional(const Chip &chip, StringRef feature) {
  if (feature == "tgsplit")
    return chipHasFeature(chip, "gfx90a-insts");
  if (feature == "real-true16")
    return chip.major >= 11;
  static constexpr StringLiteral anyChip[] = {"auto-waitcnt-before-barrier",
                                              "cumode",
                                              "enable-ds128",
                                              "enable-flat-scratch",
                                              "enable-prt-strict-null",
                                              "flat-for-global",
                                              "load-store-opt",
                                              "max-private-element-size-4",
                                              "max-private-element-size-8",
                                              "max-private-element-size-16",
                                              "precise-memory",
                                              "promote-alloca",
                                              "relaxed-buffer-oob-mode",
                                              "si-scheduler",
                                              "trap-handler",
                                              "unaligned-access-mode",
                                              "unsafe-ds-offset-folding"};
  return is_contained(anyChip, feature);
}

Error hsaco::checkFeatures(const hsaco::Target &target) {
  if (target.extraFeatures().empty())
    return Error::success();
  std::unique_ptr<MCSubtargetInfo> info = describe(target.chip());
  ArrayRef<SubtargetFeatureKV> known = info->getAllProcessorFeatures();
  Error errors = Error::success();
  for (StringRef feature : target.extraFeatures()) {
    StringRef name = feature.drop_front();
    const SubtargetFeatureKV *nearest =
        min_element(known, [&](const auto &a, const auto &b) {
          return name.edit_distance(a.Key) < name.edit_distance(b.Key);
        });
    if (name != nearest->Key)
      errors =
          joinErrors(std::move(errors),
                     makeError("unknown feature '{0}'; did you mean '{1}{2}'?",
                               feature, feature.front(), nearest->Key));
    else if (feature.front() == '+' && !info->hasFeature(nearest->Value) &&
             !isOptional(target.chip(), name))
      errors = joinErrors(std::move(errors),
                          makeError("{0} does not have the feature '{1}'",
                                    target.chip().name, name));
  }
  return errors;
}

void hsaco::applyTarget(Module &module, const hsaco::Target &target) {
  module.setTargetTriple(Triple(amdgpuTriple));
  module.setDataLayout(amdgpuDataLayout());
  module.setModuleFlag(Module::Error, "amdhsa_code_object_version",
                       target.codeObjectVersion() * 100);
  // A library function that kept features of its own would get the chip's
  // default wave size, whatever its caller has.
  AttrBuilder attributes(module.getContext());
  attributes.addAttribute("target-cpu", target.chip().name);
  attributes.addAttribute("target-features", target.featureString());
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttrs(attributes);
}
