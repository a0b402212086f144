// Compiles a file of LLVM IR, bitcode or assembly for its targets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/Targets.h"
#include "Driver.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/PassSupport.h"
#include "Translate.h"

#include "hsaco/Backend/LlvmInput.h"
#include "hsaco/Backend/LlvmOptions.h"
#include "hsaco/Conversion/CompileAction.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace hsaco {
namespace {

class SourceCompilation {
public:
  SourceCompilation(Compiler::Impl &compiler, llvm::MemoryBufferRef file,
                    SourceKind kind, MLIRContext &context,
                    const CompileOptions &options, OutputKind output)
      : compiler(compiler), file(file), kind(kind), context(context),
        options(options), output(output),
        start(FileLineColLoc::get(&context, file.getBufferIdentifier(),
                                  /*line=*/kind != SourceKind::Bitcode,
                                  /*column=*/kind != SourceKind::Bitcode)) {}

  FailureOr<CompiledModule> run();

private:
  void reportAll(ArrayRef<BackendDiagnostic> diagnostics) const;
  llvm::Expected<Target> reconcile(const StatedTarget &stated,
                                   StringRef chip) const;
  BackendResult compile(const Backend &backend, const Target &target,
                        StringRef name) const;
  FailureOr<std::string> findOrCompile(const Target &target,
                                       StringRef name) const;

  Compiler::Impl &compiler;
  llvm::MemoryBufferRef file;
  SourceKind kind;
  MLIRContext &context;
  const CompileOptions &options;
  OutputKind output;
  Location start;
};

} // namespace

/// The number of the line of LLVM IR that defines `symbol`, or zero.
static unsigned findDefinition(StringRef text, StringRef symbol) {
  std::string plain = "@" + symbol.str(), quoted = "@\"" + symbol.str() + "\"";
  unsigned number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    for (const std::string &name : {plain, quoted})
      if (line.starts_with("define ") ? line.contains(name + "(")
                                      : line.starts_with(name + " "))
        return number;
  }
  return 0;
}

void SourceCompilation::reportAll(
    ArrayRef<BackendDiagnostic> diagnostics) const {
  for (BackendDiagnostic diagnostic : diagnostics) {
    if (!diagnostic.line && !diagnostic.symbol.empty()) {
      diagnostic.file = file.getBufferIdentifier();
      diagnostic.column = 1;
      if (kind == SourceKind::LlvmIr)
        diagnostic.line = findDefinition(file.getBuffer(), diagnostic.symbol);
      else if (!StringRef(diagnostic.message).contains(diagnostic.symbol))
        diagnostic.message += " (in '" + diagnostic.symbol + "')";
    }
    report(diagnostic, start);
  }
}

/// The file decides what the options leave open, and must agree with the rest:
/// its code may count on its chip and its wave size.
llvm::Expected<Target> SourceCompilation::reconcile(const StatedTarget &stated,
                                                    StringRef chip) const {
  TargetOptions own = stated.options;
  if (own.waveSize && options.waveSize && own.waveSize != options.waveSize)
    return makeError("this code is for waves of {0}, and wave-size is {1}",
                     own.waveSize, options.waveSize);
  own.waveSize = std::max(own.waveSize, options.waveSize);
  own.features += options.features;
  if (options.codeObjectVersion &&
      (kind != SourceKind::Assembly || !own.codeObjectVersion))
    own.codeObjectVersion = options.codeObjectVersion;
  if (stated.chip.empty())
    return Target::create(chip, own);

  llvm::Expected<Target> ofFile = Target::create(stated.chip, own);
  llvm::Expected<TargetId> wanted = TargetId::parse(chip);
  if (!ofFile || !wanted)
    return llvm::joinErrors(ofFile.takeError(), wanted.takeError());
  // A feature that is not asked for may be set either way.
  TargetId device = *wanted;
  for (FeatureSetting TargetId::*feature :
       {&TargetId::sramEcc, &TargetId::xnack})
    if (device.*feature == FeatureSetting::Any)
      device.*feature = ofFile->id().*feature;
  if (!ofFile->id().runsOn(device))
    return makeError("this code is for {0}, so it cannot be compiled for {1}; "
                     "only LLVM IR that names no chip suits any",
                     ofFile->id().str(), wanted->str());
  // Instructions are chosen already, and say what they were chosen for.
  return kind == SourceKind::Assembly ? *ofFile : Target::create(chip, own);
}

BackendResult SourceCompilation::compile(const Backend &backend,
                                         const Target &target,
                                         StringRef name) const {
  auto makeModule = [&](llvm::LLVMContext &llvmContext) {
    std::unique_ptr<llvm::Module> module = parseLlvmIr(file, llvmContext);
    if (module) {
      // The output must not depend on where the file lies.
      module->setModuleIdentifier("module");
      module->setSourceFileName("module");
      adaptToAmdgpu(*module);
    }
    return module;
  };
  BackendJob job;
  job.name = name;
  job.makeModule = makeModule;
  job.isInOptionScope = true;
  job.parallelFor = [&](size_t count, function_ref<void(size_t)> task) {
    runInParallel(&context, count, task);
  };
  return kind == SourceKind::Assembly ? backend.assemble(file, job, target)
                                      : backend.compile(job, target);
}

FailureOr<std::string> SourceCompilation::findOrCompile(const Target &target,
                                                        StringRef name) const {
  auto backend = compiler.backends.get(backendOptionsOf(options, output));
  if (!backend)
    return reportErrors(backend.takeError(), start);
  std::string llvmOptions, key;
  std::optional<Cache> cache = openCache(options, llvmOptions);
  std::optional<BackendResult> result;
  if (cache) {
    std::string described =
        llvm::formatv("{0} {1} {2} {3}", int(kind), target.id().str(),
                      target.featureString(), target.codeObjectVersion());
    key = Cache::makeKey(
        {(*backend)->fingerprint(), described, llvmOptions, file.getBuffer()});
    result = cache->find(key);
  }
  if (!result) {
    result = compile((*backend)->get(), target, name);
    // A diagnostic may have the file's name, which is not in the key.
    if (cache && result->succeeded() &&
        llvm::all_of(result->diagnostics, [](const BackendDiagnostic &d) {
          return d.file.empty();
        })) {
      cache->store(key, *result);
      cache->prune();
    }
  }
  reportAll(result->diagnostics);
  if (!result->succeeded())
    return failure();
  if (output == OutputKind::Hsaco && !options.testMode) {
    llvm::Expected<CodeObject> object = CodeObject::read(result->bytes);
    if (failed(reportErrors(
            object ? object->checkLoadable() : object.takeError(), start)))
      return failure();
  }
  return std::move(result->bytes);
}

FailureOr<CompiledModule> SourceCompilation::run() {
  if (kind == SourceKind::Assembly && output != OutputKind::Hsaco)
    return emitError(start, "assembly can only become a code object");
  auto optionScope = LlvmOptionScope::enter(options.llvmOptions);
  if (!optionScope)
    return reportErrors(optionScope.takeError(), start);
  std::vector<BackendDiagnostic> errors;
  std::optional<StatedTarget> stated = readStatedTarget(file, kind, errors);
  reportAll(errors);
  auto choices = targetsOfOptions(options, start);
  if (!stated || failed(choices))
    return failure();
  std::vector<std::string> chips;
  for (const TargetChoice &choice : *choices)
    chips.push_back(choice.target.id().str());
  if (chips.empty() && stated->chip.empty())
    return emitError(start, "this code names no chip; name one, as in "
                            "chip=gfx942");
  if (chips.empty())
    chips.push_back(stated->chip);

  CompiledModule module{llvm::sys::path::stem(file.getBufferIdentifier()).str(),
                        {}};
  for (const std::string &chip : chips) {
    llvm::Expected<Target> target = reconcile(*stated, chip);
    if (!target)
      return reportErrors(target.takeError(), start);
    std::string name = module.name + (chips.size() > 1 ? "." + chip : "");
    FailureOr<std::string> bytes = failure();
    context.executeAction<CompileModuleAction>(
        [&] { bytes = findOrCompile(*target, name); }, {}, name, chips.size());
    if (failed(bytes))
      return failure();
    module.objects.push_back({*target, std::move(*bytes)});
  }
  return module;
}

FailureOr<CompiledModule> Compiler::compile(llvm::MemoryBufferRef file,
                                            SourceKind kind,
                                            MLIRContext &context,
                                            const CompileOptions &options,
                                            OutputKind output) const {
  FailureOr<CompiledModule> module = failure();
  (void)withTidyDiagnostics(&context, [&] {
    module =
        SourceCompilation(*impl, file, kind, context, options, output).run();
    return LogicalResult(module);
  });
  return module;
}

} // namespace hsaco
