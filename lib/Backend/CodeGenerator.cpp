// Builds the code generator's passes, and decides when they can run again.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGenerator.h"
#include "ManyBranches.h"
#include "Prepare.h"
#include "Workarounds/Workarounds.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/PassInfo.h"

using namespace llvm;
using namespace hsaco;

namespace {
/// The selector would turn invalid IR into wrong code.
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
} // namespace

/// Adds our own passes at their places as LLVM adds its own.
class CodeGenerator::Pipeline : legacy::PassManagerBase {
public:
  Pipeline(TargetMachine &machine, CodeGenFileType type, bool avoidMiscompiles,
           bool hasBallots)
      : machine(machine), avoidMiscompiles(avoidMiscompiles),
        hasBallots(hasBallots) {
    passes.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    if (machine.addPassesToEmitFile(*this, stream, nullptr, type))
      reportFatalInternalError(
          "the AMDGPU backend cannot write this kind of file");
  }

  std::string run(Module &module) {
    bytes.clear();
    passes.run(module);
    return bytes.str().str();
  }

private:
  void add(Pass *pass) override {
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    StringRef name = info ? info->getPassArgument() : "";
    for (Pass *each : avoidMiscompiles ? workaround::replaceInCodeGenerator(
                                             pass, name, hasBallots, machine)
                                       : std::vector{pass}) {
      if (each == pass && name == "amdgpu-isel")
        passes.add(new CheckIr);
      passes.add(each == pass && name == "structurizecfg" ? skipPlainIfs(each)
                                                          : each);
    }
  }

  TargetMachine &machine;
  bool avoidMiscompiles, hasBallots;
  SmallString<0> bytes;
  raw_svector_ostream stream{bytes};
  legacy::PassManager passes;
};

CodeGenerator::CodeGenerator(std::unique_ptr<TargetMachine> machine)
    : ownedMachine(std::move(machine)) {}
CodeGenerator::~CodeGenerator() = default;

static bool isAssembly(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->isInlineAsm() &&
         !cast<InlineAsm>(call->getCalledOperand())->getAsmString().empty();
}

/// LLVM's printer does not forget all of line tables, unwind tables and
/// assembly at the end of a module.
static bool leavesTraces(const Module &module) {
  return !module.debug_compile_units().empty() ||
         hasAssemblyBesideSections(module) ||
         any_of(module, [](const Function &function) {
           return function.getSubprogram() || function.hasUWTable() ||
                  any_of(instructions(function), isAssembly);
         });
}

std::string CodeGenerator::emit(Module &module, CodeGenFileType type,
                                bool avoidMiscompiles) {
  bool hasBallots = workaround::hasBallots(module);
  bool isReusable =
      type == CodeGenFileType::ObjectFile && !leavesTraces(module);
  std::unique_ptr<Pipeline> &kept = pipelines[{avoidMiscompiles, hasBallots}];
  std::unique_ptr<Pipeline> pipeline =
      isReusable && kept ? std::move(kept)
                         : std::make_unique<Pipeline>(
                               machine(), type, avoidMiscompiles, hasBallots);
  std::string code = pipeline->run(module);
  if (module.getContext().getDiagHandlerPtr()->HasErrors)
    return code;
  // Passes have handles on the functions, and another thread may be the next to
  // run them.
  module.dropAllReferences();
  for (Function &function : make_early_inc_range(module)) {
    function.removeDeadConstantUsers();
    function.eraseFromParent();
  }
  if (isReusable)
    kept = std::move(pipeline);
  return code;
}
