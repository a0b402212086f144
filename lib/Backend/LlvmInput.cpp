// Reads users' LLVM IR and assembly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/LlvmInput.h"
#include "Recovery.h"

#include "hsaco/Backend/Backend.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace hsaco;

static std::unique_ptr<Module> parse(MemoryBufferRef file, LLVMContext &context,
                                     SMDiagnostic &problem) {
  // The copy ends in the NUL that the lexer needs.
  std::unique_ptr<MemoryBuffer> copy = MemoryBuffer::getMemBufferCopy(
      file.getBuffer(), file.getBufferIdentifier());
  return parseIR(*copy, problem, context,
                 ParserCallbacks([](StringRef, StringRef) {
                   return std::optional(amdgpuDataLayout());
                 }));
}

/// The optimiser infers these again. After an edit they may be false, and the
/// kernel would read a register that nothing has set.
static void forgetUnusedInputs(Function &function) {
  AttributeMask stale;
  for (Attribute attribute : function.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() &&
        attribute.getKindAsString().starts_with("amdgpu-no-"))
      stale.addAttribute(attribute);
  function.removeFnAttrs(stale);
}

std::unique_ptr<Module> hsaco::parseLlvmIr(MemoryBufferRef file,
                                           LLVMContext &context) {
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parse(file, context, problem);
  if (module)
    for_each(*module, forgetUnusedInputs);
  return module;
}

/// Keeps the features that choose a mode. Clang also lists all that the chip
/// has.
static void readFeatures(StringRef list, TargetOptions &options) {
  for (StringRef feature : split(list, ',')) {
    if (feature.consume_front("+wavefrontsize"))
      feature.getAsInteger(10, options.waveSize);
    else if (is_contained({"cumode", "sramecc", "tgsplit", "xnack"},
                          feature.substr(1)))
      options.features += feature.str() + ",";
  }
}

static StatedTarget targetOfModule(const Module &module, Session &session) {
  if (!module.getTargetTriple().empty() && !module.getTargetTriple().isAMDGCN())
    session.report(makeError("this is code for '{0}', not for {1}",
                             module.getTargetTriple().str(), amdgpuTriple));
  StatedTarget stated;
  const Function *first = nullptr;
  for (const Function &function : module) {
    if (function.getCallingConv() != CallingConv::AMDGPU_KERNEL ||
        function.isDeclaration())
      continue;
    StatedTarget own{
        function.getFnAttribute("target-cpu").getValueAsString().str(), {}};
    readFeatures(function.getFnAttribute("target-features").getValueAsString(),
                 own.options);
    if (own.chip.empty() && !own.options.waveSize)
      continue;
    if (!first) {
      first = &function;
      stated = own;
    } else if (own.chip != stated.chip ||
               own.options.waveSize != stated.options.waveSize) {
      session.report(errorAt(function, "'" + function.getName() +
                                           "' has another chip or wave size "
                                           "than '" +
                                           first->getName() + "'"));
    }
  }
  if (auto *version = mdconst::dyn_extract_or_null<ConstantInt>(
          module.getModuleFlag("amdhsa_code_object_version")))
    stated.options.codeObjectVersion = version->getLimitedValue(~0u) / 100;
  return stated;
}

static StatedTarget targetOfAssembly(StringRef text) {
  auto number = [&](StringRef directive) -> std::optional<unsigned> {
    unsigned value = 0;
    if (findLine(text, directive).value_or("").consumeInteger(10, value))
      return std::nullopt;
    return value;
  };
  StatedTarget stated;
  StringRef quoted = findLine(text, ".amdgcn_target").value_or("");
  stated.chip = quoted.split('"').second.split('"').first;
  if (std::optional<unsigned> isNarrow = number(".amdhsa_wavefront_size32"))
    stated.options.waveSize = *isNarrow ? 32 : 64;
  stated.options.codeObjectVersion =
      number(".amdhsa_code_object_version").value_or(0);
  return stated;
}

std::optional<StatedTarget>
hsaco::readStatedTarget(MemoryBufferRef file, SourceKind kind,
                        std::vector<BackendDiagnostic> &errors) {
  if (kind == SourceKind::Assembly)
    return targetOfAssembly(file.getBuffer());
  Session session;
  StatedTarget stated;
  SMDiagnostic problem;
  bool isParsed = false;
  session.attempt([&] {
    // The context owns it, and knows whether it is safe to destroy.
    if (Module *module = parse(file, session.context(), problem).release()) {
      isParsed = true;
      stated = targetOfModule(*module, session);
    }
  });
  if (!isParsed && kind == SourceKind::Bitcode) {
    session.diagnostics.clear();
    session.report(
        makeError("this bitcode is damaged, or newer than LLVM {0}{1}{2}",
                  LLVM_VERSION_MAJOR, problem.getMessage().empty() ? "" : ": ",
                  problem.getMessage()));
  } else if (!problem.getMessage().empty()) {
    session.report({BackendDiagnostic::Severity::Error,
                    problem.getMessage().str(), "", problem.getFilename().str(),
                    unsigned(std::max(problem.getLineNo(), 0)),
                    unsigned(problem.getColumnNo() + 1)});
  }
  if (!session.hasErrors())
    return stated;
  errors = std::move(session.diagnostics);
  return std::nullopt;
}
