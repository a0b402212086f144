// Takes one module through linking, optimisation and emission.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Compilation.h"
#include "Assembler.h"
#include "Bitcode.h"
#include "Checks.h"
#include "Linker.h"
#include "Passes.h"
#include "Prepare.h"
#include "ProcessHandlers.h"
#include "Split.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Backend/LlvmOptions.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/CodeObject/Grids.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/Target/Error.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace hsaco;

namespace {
class Compilation {
public:
  Compilation(Backend::Impl &shared, const BackendJob &job,
              const hsaco::Target &target)
      : shared(shared), options(shared.options), job(job), target(target) {}

  std::string run(Session &session);
  std::string runOnAssembly(MemoryBufferRef text, Session &session);

private:
  Module *prepare(Session &session);
  std::vector<std::string> compileParts(const SplitModule &split,
                                        Session &session);
  std::string compileUnit(Module &module, std::optional<size_t> part,
                          Session &session);
  std::string link(ArrayRef<std::string> objects, Session &session);
  void linkDeviceLibs(Module &module, Session &session);
  std::string generateCode(Module &module, CodeGenFileType type,
                           Session &session);
  void dump(const Twine &suffix, StringRef contents, Session &session) const;
  void beginStage(StringRef stage) const {
    if (job.onStage)
      job.onStage(stage);
  }
  bool links() const {
    return options.output == OutputKind::Hsaco && !options.testMode;
  }

  Backend::Impl &shared;
  const BackendOptions &options;
  const BackendJob &job;
  const hsaco::Target &target;
};
} // namespace

static std::string print(const Module &module) {
  std::string text;
  raw_string_ostream(text) << module;
  return text;
}

void Compilation::dump(const Twine &suffix, StringRef contents,
                       Session &session) const {
  std::string path =
      (options.dumpDir + "/" + safeFileName(job.name) + suffix).str();
  session.report(writeFile(path, contents));
}

/// The module is left to its context, which knows whether it is safe to
/// destroy.
Module *Compilation::prepare(Session &session) {
  Module *module = job.makeModule(session.context()).release();
  if (!module)
    return nullptr;
  applyTarget(*module, target);
  std::string complaint;
  raw_string_ostream stream(complaint);
  if (verifyModule(*module, &stream)) {
    auto [problem, rest] = StringRef(complaint).split('\n');
    session.report(makeError("the module is not valid LLVM IR: {0} {1}",
                             problem,
                             rest.split('\n').first.trim().take_front(200)));
    return nullptr;
  }
  markAsDeviceCode(*module, options.fastMath, options.floatModes);
  shared.userLibrary.link(*module, session);
  restrictLinkage(*module);
  removeUnreachable(*module);
  return module;
}

void Compilation::linkDeviceLibs(Module &module, Session &session) {
  checkLibraryCalls(module, target.chip(), session);
  if (options.avoidMiscompiles)
    workaround::refuseSignedDotAlias(module, target.chip(), session);
  bool linked = false;
  if (shared.deviceLibs)
    shared.machines.with(target, [&](TargetMachine &machine) {
      Error error = shared.deviceLibs->link(module, target, machine);
      linked = !error;
      session.report(std::move(error));
    });
  hideLibraryCode(module);
  if (options.floatModes.daz)
    flushDenormals(module);
  applyTarget(module, target);
  checkSymbols(module, target.chip(), linked, session);
}

std::string Compilation::generateCode(Module &module, CodeGenFileType type,
                                      Session &session) {
  std::vector<std::string> intrinsics = usedIntrinsics(module);
  std::string code;
  if (session.attempt([&] {
        shared.machines.withGenerator(target, [&](CodeGenerator &generator) {
          code = generator.emit(module, type, options.avoidMiscompiles);
        });
      }))
    return code;

  std::vector<BackendDiagnostic> calls;
  session.attempt([&] {
    calls = findUnsupportedCalls(module, intrinsics, target, shared.machines);
  });
  // These say the same as LLVM's own errors, but with the name and the place.
  if (!calls.empty())
    erase_if(session.diagnostics, [](const BackendDiagnostic &diagnostic) {
      return diagnostic.symbol.empty() ||
             StringRef(diagnostic.message).contains("intrinsic");
    });
  for (BackendDiagnostic &call : calls)
    session.report(std::move(call));
  return "";
}

/// Compiles a whole module, or one part of it.
std::string Compilation::compileUnit(Module &module, std::optional<size_t> part,
                                     Session &session) {
  auto stage = [&](StringRef name, function_ref<void()> work) {
    if (!part)
      beginStage(name);
    return session.attempt(work);
  };
  if (!stage("Link device libs", [&] { linkDeviceLibs(module, session); }) ||
      !stage("Optimise", [&] {
        shared.machines.with(target, [&](TargetMachine &machine) {
          optimize(module, machine, options);
        });
      }))
    return "";

  // A dump has these too, so that it compiles to an equal object.
  if (part.value_or(0) == 0 && !job.signatures.empty())
    addSection(module, signatureSection, job.signatures);
  if (part.value_or(0) == 0 && !job.requiredGrids.empty())
    addSection(module, gridSection, job.requiredGrids);

  bool dumping = !options.dumpDir.empty();
  std::string suffix = part ? ".part" + std::to_string(*part) : "";
  if (dumping)
    dump(suffix + ".ll", print(module), session);
  if (options.output == OutputKind::LlvmIr)
    return print(module);
  if (options.output == OutputKind::Bitcode)
    return writeBitcode(module);

  if (!part)
    beginStage("Generate code");
  session.trackInlineAssembly(module);
  std::string assembly;
  if (dumping || options.output == OutputKind::Assembly)
    assembly = generateCode(*CloneModule(module).release(),
                            CodeGenFileType::AssemblyFile, session);
  if (dumping && !session.hasErrors())
    dump(suffix + ".s", assembly, session);
  if (options.output == OutputKind::Assembly || session.hasErrors())
    return assembly;

  std::string object =
      generateCode(module, CodeGenFileType::ObjectFile, session);
  if (dumping && !session.hasErrors())
    dump(suffix + ".o", object, session);
  return object;
}

std::vector<std::string> Compilation::compileParts(const SplitModule &split,
                                                   Session &session) {
  beginStage("Optimise and generate code in parts");
  std::vector<std::string> objects(split.size());
  std::vector<std::vector<BackendDiagnostic>> diagnostics(split.size());
  auto compilePart = [&](size_t index) {
    Session own;
    own.attempt([&] {
      objects[index] =
          compileUnit(*split.part(index, own.context()).release(), index, own);
    });
    diagnostics[index] = std::move(own.diagnostics);
  };
  if (job.parallelFor)
    job.parallelFor(split.size(), compilePart);
  else
    for_each(seq(split.size()), compilePart);

  for (std::vector<BackendDiagnostic> &ofPart : diagnostics)
    for (BackendDiagnostic &diagnostic : ofPart)
      session.report(std::move(diagnostic));
  if (!session.hasErrors())
    session.report(mergeMetadataNotes(objects));
  return objects;
}

std::string Compilation::run(Session &session) {
  Module *module = nullptr;
  std::optional<SplitModule> split;
  session.attempt([&] {
    module = prepare(session);
    if (module && links())
      split = SplitModule::cut(*module);
  });
  if (!module)
    return "";

  std::vector<std::string> objects;
  if (split) {
    delete module;
    objects = compileParts(*split, session);
  } else {
    objects.push_back(compileUnit(*module, std::nullopt, session));
  }
  return link(objects, session);
}

std::string Compilation::runOnAssembly(MemoryBufferRef text, Session &session) {
  beginStage("Assemble");
  std::string object;
  session.attempt([&] {
    shared.machines.with(target, [&](TargetMachine &machine) {
      object = assembleObject(text, machine, session);
    });
  });
  return link(object, session);
}

std::string Compilation::link(ArrayRef<std::string> objects, Session &session) {
  if (session.hasErrors() || !links())
    return objects.front();
  beginStage("Link");
  std::string linked;
  session.report(linkObjects(objects, shared.linker).moveInto(linked));
  if (!options.dumpDir.empty() && !session.hasErrors())
    dump(".hsaco", linked, session);
  return linked;
}

static void remarkOnSpills(StringRef bytes, Session &session) {
  Expected<CodeObject> object = CodeObject::readMetadata(bytes);
  if (!object)
    return session.report(makeError("the compiled object is unusable: {0}",
                                    toString(object.takeError())));
  for (const Kernel &kernel : object->kernels)
    if (kernel.vgprSpills || kernel.sgprSpills)
      session.report({BackendDiagnostic::Severity::Remark,
                      formatv("'{0}' spills {1} VGPRs and {2} SGPRs on {3}, "
                              "and uses {4} bytes of scratch per thread",
                              kernel.name, kernel.vgprSpills, kernel.sgprSpills,
                              object->target.chip->name, kernel.scratchBytes),
                      kernel.name});
}

BackendResult hsaco::compileJob(Backend::Impl &shared, const BackendJob &job,
                                const hsaco::Target &target,
                                std::optional<MemoryBufferRef> assembly) {
  // Saves each stage from installing the handlers anew.
  RecoveryScope recovery;
  Session session;
  std::unique_ptr<LlvmOptionScope> optionScope;
  if (!job.isInOptionScope)
    session.report(LlvmOptionScope::enter(shared.options.llvmOptions)
                       .moveInto(optionScope));
  session.report(checkFeatures(target));
  Compilation compilation(shared, job, target);
  std::string bytes = session.hasErrors() ? ""
                      : assembly ? compilation.runOnAssembly(*assembly, session)
                                 : compilation.run(session);
  // Unoptimised code spills as a matter of course.
  if (!session.hasErrors() && !bytes.empty() &&
      shared.options.output == OutputKind::Hsaco && shared.options.optLevel > 0)
    remarkOnSpills(bytes, session);
  if (session.hasErrors())
    bytes.clear();
  return {std::move(bytes), std::move(session.diagnostics)};
}
