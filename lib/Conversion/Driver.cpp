// Compiles the modules of a program for their targets, in parallel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Driver.h"
#include "Checks.h"
#include "Emitter.h"
#include "Lowering.h"
#include "Messages.h"
#include "Progress.h"
#include "Specialize.h"
#include "Targets.h"
#include "Translate.h"

#include "hsaco/Backend/Cache.h"
#include "hsaco/Backend/LlvmOptions.h"
#include "hsaco/Conversion/CompileAction.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Support/Timing.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ThreadPool.h"

#include <deque>
#include <map>

using namespace mlir;

namespace hsaco {
namespace {

/// What the jobs for one target and one set of options share.
struct Variant {
  Variant(TargetChoice choice, const Backend &backend)
      : choice(std::move(choice)), backend(backend) {}

  const DeviceLowering &loweringFor(Operation *module) {
    bool isNarrow =
        choice.options.indexBitwidth == 32 || module->hasAttr(narrowIndexMark);
    std::call_once(once[isNarrow], [&] {
      lowerings[isNarrow].emplace(module->getContext(), choice.target,
                                  isNarrow ? 32 : 64, choice.options);
    });
    return *lowerings[isNarrow];
  }

  TargetChoice choice;
  const Backend &backend;
  Attribute attribute;
  /// Its part of each cache key.
  std::string fingerprint;

private:
  /// For wide and for narrow indices.
  std::once_flag once[2];
  std::optional<DeviceLowering> lowerings[2];
};

/// One module for one target.
struct Job {
  const DeviceModule &module;
  Variant &variant;
  ObjectResult &result;
  std::string name;
  Messages messages;
};

/// Times consecutive stages.
class StageClock {
public:
  explicit StageClock(const StageTimer &timer) : timer(timer) {}
  ~StageClock() { stop(); }

  void begin(StringRef stage) {
    stop();
    if (timer)
      stopRunning = timer(stage);
  }

private:
  void stop() {
    if (stopRunning)
      std::exchange(stopRunning, nullptr)();
  }

  const StageTimer &timer;
  llvm::unique_function<void()> stopRunning;
};

class Driver {
public:
  Driver(ModuleOp program, const CompileOptions &options, OutputKind output,
         const StageTimer &timer)
      : program(program), context(program.getContext()), options(options),
        output(output), timer(timer) {
    std::string folder = options.cacheDir;
    if (folder.empty())
      folder = llvm::sys::Process::GetEnv("HSACO_CACHE_DIR").value_or("");
    // A hit would leave nothing to dump.
    if (folder.empty() || !options.dumpDir.empty())
      return;
    if (std::optional<std::string> described = describeLlvmOptions()) {
      cache.emplace(folder);
      llvmOptions = std::move(*described);
    }
  }

  FailureOr<std::vector<ModuleResult>> run();

private:
  void plan(std::vector<ModuleResult> &modules);
  const Backend *backendFor(const CompileOptions &options, Location location);
  SmallVector<Variant *> variantsFor(gpu::GPUModuleOp module,
                                     ArrayRef<TargetChoice> ofOptions);
  void runJob(Job &job);
  BackendResult compile(Job &job, ArrayRef<Operation *> refused,
                        bool lineTables, StageClock &clock);
  void readBack(Job &job);

  ModuleOp program;
  MLIRContext *context;
  const CompileOptions &options;
  OutputKind output;
  const StageTimer &timer;
  std::optional<Cache> cache;
  std::string llvmOptions;
  std::atomic<bool> hasStored = false;
  std::map<std::tuple<unsigned, bool, std::vector<std::string>>,
           std::unique_ptr<Backend>>
      backends;
  std::deque<Variant> variants;
  DenseMap<Attribute, SmallVector<Variant *>> variantsOfTargets;
  std::vector<Job> jobs;
};

} // namespace

/// Unlike `mlir::parallelFor` this leaves diagnostics alone, and so can nest.
static void runInParallel(MLIRContext *context, size_t count,
                          function_ref<void(size_t)> task) {
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t i = next++; i < count; i = next++)
      task(i);
  };
  if (count < 2 || !context->isMultithreadingEnabled())
    return work();
  llvm::ThreadPoolTaskGroup group(context->getThreadPool());
  for (size_t i = 0; i < std::min<size_t>(count, context->getNumThreads()); ++i)
    group.async(work);
  group.wait();
}

/// All in a module that its code depends on.
static std::string describeForCache(const DeviceModule &module,
                                    bool withLocations) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // Flags on the command line must not elide anything.
  module.op->print(stream, OpPrintingFlags()
                               .printGenericOpForm()
                               .useLocalScope()
                               .assumeVerified()
                               .enableDebugInfo(withLocations)
                               .skipRegions(false)
                               .elideLargeElementsAttrs(
                                   std::numeric_limits<int64_t>::max()));
  for (const SourceKernel &kernel : module.kernels)
    stream << ' ' << kernel.maxThreads;

  bool hasResources = StringRef(text).contains("dense_resource");
  module.op->walk([&](Operation *op) {
    // An assertion's message has its place.
    if (op->getName().getStringRef() == "cf.assert")
      stream << assertionFormat(op->getLoc(), "");
    if (hasResources)
      op->getAttrDictionary().walk([&](DenseResourceElementsAttr resource) {
        ArrayRef<char> data = resource.getData();
        stream << ' ' << data.size() << ' '
               << StringRef(data.data(), data.size());
      });
  });
  return text;
}

/// The line of a diagnostic, or else that of its symbol, or else the module's.
static Location locate(const BackendDiagnostic &diagnostic,
                       gpu::GPUModuleOp module) {
  if (diagnostic.line)
    return FileLineColLoc::get(module.getContext(), diagnostic.file,
                               diagnostic.line, diagnostic.column);
  Operation *symbol = diagnostic.symbol.empty()
                          ? nullptr
                          : module.lookupSymbol(diagnostic.symbol);
  return symbol ? symbol->getLoc() : module.getLoc();
}

static void report(const BackendDiagnostic &diagnostic,
                   gpu::GPUModuleOp module) {
  using Severity = BackendDiagnostic::Severity;
  Location location = locate(diagnostic, module);
  (diagnostic.severity == Severity::Error     ? emitError(location)
   : diagnostic.severity == Severity::Warning ? emitWarning(location)
                                              : emitRemark(location))
      << diagnostic.message;
}

/// Null after an error, which is reported the first time.
const Backend *Driver::backendFor(const CompileOptions &options,
                                  Location location) {
  auto [entry, isNew] =
      backends.try_emplace({options.optLevel, options.fastMath, options.link});
  if (isNew)
    (void)reportErrors(
        Backend::create({options.optLevel, options.fastMath, options.testMode,
                         output, options.link, options.deviceLibs,
                         options.linker, options.dumpDir,
                         options.avoidMiscompiles})
            .moveInto(entry->second),
        location);
  return entry->second.get();
}

SmallVector<Variant *> Driver::variantsFor(gpu::GPUModuleOp module,
                                           ArrayRef<TargetChoice> ofOptions) {
  auto [entry, isNew] = variantsOfTargets.try_emplace(module.getTargetsAttr());
  if (!isNew)
    return entry->second;
  auto choices = targetsOfModule(module.getTargetsAttr(), ofOptions, options,
                                 module.getLoc());
  if (failed(choices))
    return {};
  for (TargetChoice &choice : *choices) {
    const Backend *backend = backendFor(choice.options, module.getLoc());
    if (!backend)
      continue;
    Variant &variant = variants.emplace_back(choice, *backend);
    variant.attribute = choice.toAttribute(context);
    if (cache)
      llvm::raw_string_ostream(variant.fingerprint)
          << backend->fingerprint() << variant.attribute << options.barePointers
          << options.debugInfo << options.indexBitwidth << llvmOptions;
    entry->second.push_back(&variant);
  }
  return entry->second;
}

void Driver::plan(std::vector<ModuleResult> &modules) {
  auto ofOptions = targetsOfOptions(
      options,
      modules.empty() ? program.getLoc() : modules.front().source.op.getLoc());
  if (failed(ofOptions))
    return;
  for (ModuleResult &module : modules) {
    SmallVector<Variant *> chosen = variantsFor(module.source.op, *ofOptions);
    for (Variant *variant : chosen)
      module.objects.push_back(
          {{variant->choice.target, ""}, variant->attribute, std::nullopt});
    llvm::StringMap<unsigned> namesakes;
    for (auto [variant, result] : llvm::zip(chosen, module.objects)) {
      std::string name = module.source.op.getName().str();
      if (chosen.size() > 1)
        name += "." + variant->choice.target.id().str();
      if (unsigned earlier = namesakes[name]++)
        name += "." + std::to_string(earlier);
      jobs.push_back({module.source, *variant, result, name, {}});
    }
  }
}

BackendResult Driver::compile(Job &job, ArrayRef<Operation *> refused,
                              bool lineTables, StageClock &clock) {
  // The backend calls this inside its net for crashes.
  auto makeModule =
      [&](llvm::LLVMContext &llvmContext) -> std::unique_ptr<llvm::Module> {
    MessageCapture capture(job.messages);
    clock.begin("Lower to LLVM and ROCDL");
    OwningOpRef<ModuleOp> lowered =
        job.variant.loweringFor(job.module.op).lower(job.module.op, refused);
    if (!lowered)
      return nullptr;
    clock.begin("Translate to LLVM IR");
    return translateToLLVMIR(*lowered, job.module, lineTables, llvmContext);
  };
  BackendJob backendJob;
  backendJob.name = job.name;
  backendJob.makeModule = makeModule;
  if (refused.empty())
    backendJob.signatures =
        describeSignatures(job.module, options.barePointers);
  backendJob.requiredGrids = describeGrids(job.module);
  backendJob.parallelFor = [&](size_t count, function_ref<void(size_t)> task) {
    runInParallel(context, count, task);
  };
  backendJob.onStage = [&](StringRef stage) { clock.begin(stage); };
  return job.variant.backend.compile(backendJob, job.variant.choice.target);
}

void Driver::readBack(Job &job) {
  StringRef bytes = job.result.compiled.bytes;
  Location location = job.module.op->getLoc();
  llvm::Expected<CodeObject> object = options.testMode
                                          ? CodeObject::readMetadata(bytes)
                                          : CodeObject::read(bytes);
  if (!object)
    return (void)reportErrors(object.takeError(), location);
  bool isUsable = true;
  for (const SourceKernel &kernel : job.module.kernels)
    isUsable &= succeeded(checkCompiledKernel(kernel, *object, options));
  if (isUsable)
    (void)reportErrors(object->checkLoadable(), location);
  job.result.contents = std::move(*object);
}

void Driver::runJob(Job &job) {
  MessageCapture capture(job.messages);
  StageClock clock(timer);
  clock.begin("Check");
  SmallVector<Operation *> refused = checkModule(
      job.module, job.variant.choice.target, job.variant.choice.options);
  for (const SourceKernel &kernel : job.module.kernels)
    (void)checkLaunchSizes(kernel);

  std::string key;
  std::optional<BackendResult> result;
  if (cache && refused.empty()) {
    clock.begin("Look up in the cache");
    key = Cache::makeKey({job.variant.fingerprint,
                          describeForCache(job.module, options.debugInfo)});
    result = cache->find(key);
  }
  if (!result) {
    size_t earlier = job.messages.size();
    result =
        compile(job, refused, options.debugInfo || !refused.empty(), clock);
    if (result->succeeded()) {
      // An entry has no room for what MLIR itself said.
      if (!key.empty() && job.messages.size() == earlier) {
        cache->store(key, *result);
        hasStored = true;
      }
    } else if (!options.debugInfo && refused.empty() &&
               !result->diagnostics.empty()) {
      BackendResult located = compile(job, refused, /*lineTables=*/true, clock);
      if (!located.succeeded())
        result = std::move(located);
    }
  }

  for (const BackendDiagnostic &diagnostic : result->diagnostics)
    report(diagnostic, job.module.op);
  if (!result->succeeded() || !refused.empty()) {
    if (!hasErrors(job.messages))
      emitError(job.module.op->getLoc())
          << "cannot compile module '" << job.name << "'";
    return;
  }
  job.result.compiled.bytes = std::move(result->bytes);
  clock.begin("Read back");
  if (output == OutputKind::Hsaco)
    readBack(job);
}

FailureOr<std::vector<ModuleResult>> Driver::run() {
  std::vector<ModuleResult> modules;
  for (DeviceModule &module : findDeviceModules(program, options.maxBlockSize))
    modules.push_back({std::move(module), {}});

  Messages messages;
  {
    MessageRouter router(context);
    MessageCapture capture(messages);
    plan(modules);
    Progress progress(jobs.size());
    runInParallel(context, jobs.size(), [&](size_t i) {
      context->executeAction<CompileModuleAction>(
          [&] { runJob(jobs[i]); },
          {IRUnit(static_cast<Operation *>(jobs[i].module.op))}, jobs[i].name,
          jobs.size());
      progress.advance();
    });
  }
  if (hasStored)
    cache->prune();

  for (Job &job : jobs)
    llvm::move(job.messages, std::back_inserter(messages));
  emitMessages(messages);
  if (hasErrors(messages))
    return failure();
  return modules;
}

FailureOr<std::vector<ModuleResult>>
compileProgram(ModuleOp program, const CompileOptions &options,
               OutputKind output, const StageTimer &timer) {
  return Driver(program, options, output, timer).run();
}

FailureOr<std::vector<CompiledModule>>
compileGpuModules(ModuleOp program, const CompileOptions &options,
                  OutputKind output, TimingScope *timing) {
  loadHsacoDialects(*program.getContext());
  StageTimer timer;
  if (timing)
    timer = [timing](StringRef stage) {
      return [scope = timing->nest(stage)]() mutable { scope.stop(); };
    };
  FailureOr<std::vector<ModuleResult>> results =
      compileProgram(program, options, output, timer);
  if (failed(results))
    return failure();
  std::vector<CompiledModule> modules;
  for (ModuleResult &result : *results) {
    modules.push_back({result.source.op.getName().str(), {}});
    for (ObjectResult &object : result.objects)
      modules.back().objects.push_back(std::move(object.compiled));
  }
  return modules;
}

} // namespace hsaco
