// Splitting of modules by kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Split.h"
#include "Bitcode.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace hsaco;

// Costs are in instructions. Even an empty kernel takes time to compile, and
// each part repeats the set-up of the passes and the shared functions.
static constexpr size_t costOfEmptyKernel = 100;
static constexpr size_t leastCostOfPart = 1500;
static constexpr size_t mostParts = 64;

static size_t cost(const Function &kernel) {
  return costOfEmptyKernel + kernel.getInstructionCount();
}

static bool canSplit(const Module &module) {
  return module.getModuleInlineAsm().empty() && module.alias_empty() &&
         module.getComdatSymbolTable().empty() &&
         none_of(module,
                 [](const Function &function) {
                   return function.hasAddressTaken();
                 }) &&
         none_of(module.globals(), [](const GlobalVariable &global) {
           return global.hasAppendingLinkage();
         });
}

/// LDS is laid out per kernel, so each part can have its own variables.
static bool isShared(const GlobalVariable &global) {
  return !global.isDeclaration() &&
         global.getAddressSpace() != AMDGPUAS::LOCAL_ADDRESS;
}

std::optional<SplitModule> SplitModule::cut(Module &module) {
  SmallVector<const Function *> kernels;
  size_t total = 0;
  for (const Function &function : module)
    if (function.getCallingConv() == CallingConv::AMDGPU_KERNEL &&
        !function.isDeclaration()) {
      kernels.push_back(&function);
      total += cost(function);
    }
  // A power of two divides evenly among the usual numbers of cores.
  size_t parts =
      bit_floor(std::min({total / leastCostOfPart, kernels.size(), mostParts}));
  if (parts < 2 || !canSplit(module))
    return std::nullopt;

  SplitModule split;
  size_t done = 0;
  for (const Function *kernel : kernels) {
    if ((done + cost(*kernel) / 2) * parts >= split.size() * total ||
        split.size() == 0)
      split.kernelsOfPart.emplace_back();
    split.kernelsOfPart.back().push_back(kernel->getName().str());
    done += cost(*kernel);
  }

  for (GlobalVariable &global : make_filter_range(module.globals(), isShared)) {
    if (global.hasLocalLinkage()) {
      global.setName("hsaco.shared." + global.getName());
      global.setLinkage(GlobalValue::ExternalLinkage);
      global.setVisibility(GlobalValue::HiddenVisibility);
    }
  }
  split.bitcode = writeBitcode(module);
  return split;
}

std::unique_ptr<Module> SplitModule::part(size_t index,
                                          LLVMContext &context) const {
  std::unique_ptr<Module> whole =
      cantFail(openBitcode({bitcode, "whole"}, context));
  auto part = std::make_unique<Module>(whole->getSourceFileName(), context);
  for (const std::string &name : kernelsOfPart[index])
    part->getOrInsertFunction(name,
                              whole->getFunction(name)->getFunctionType());
  if (index == 0)
    for (const GlobalVariable &global :
         make_filter_range(whole->globals(), isShared))
      new GlobalVariable(*part, global.getValueType(), global.isConstant(),
                         GlobalValue::ExternalLinkage, nullptr,
                         global.getName(), nullptr, GlobalValue::NotThreadLocal,
                         global.getAddressSpace());
  linkNeeded(*part, std::move(whole));

  // Unlike a declaration, this still lets the optimiser read a constant.
  if (index != 0)
    for (GlobalVariable &global : make_filter_range(part->globals(), isShared))
      global.setLinkage(GlobalValue::AvailableExternallyLinkage);
  return part;
}
