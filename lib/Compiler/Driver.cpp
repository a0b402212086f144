// Compiles the modules of a program for their targets, in parallel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Driver.h"
#include "CacheKey.h"
#include "CheckObject.h"
#include "Conversion/Lowering.h"
#include "Conversion/Targets.h"
#include "Transforms/Checks.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/PassSupport.h"
#include "Translate.h"

#include "hsaco/Backend/LlvmOptions.h"
#include "hsaco/Conversion/CompileAction.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ThreadPool.h"

#include <deque>

using namespace mlir;

namespace hsaco {
namespace {

/// What the jobs for one target and one set of options share.
struct Variant {
  TargetChoice choice;
  std::shared_ptr<const SharedBackend> backend;
  Attribute attribute;
  /// Each job runs copies of these.
  OpPassManager beforeLowering{gpu::GPUModuleOp::getOperationName()};
  OpPassManager lowering{gpu::GPUModuleOp::getOperationName()};
  /// Its part of each cache key.
  std::string fingerprint;
};

/// A copy of a `gpu.module`, as the only operation of a module.
struct ModuleCopy {
  ModuleCopy(gpu::GPUModuleOp original, Attribute target)
      : holder(ModuleOp::create(original.getLoc())),
        op(cast<gpu::GPUModuleOp>(original->clone(mapping))) {
    holder->push_back(op);
    op.setTargetsAttr(ArrayAttr::get(op.getContext(), target));
    op.removeOffloadingHandlerAttr();
  }

  IRMapping mapping;
  OwningOpRef<ModuleOp> holder;
  gpu::GPUModuleOp op;
};

/// Shows the passes that run on a copy to the pass manager of the original, for
/// --mlir-timing and --mlir-print-ir-after-all.
class ForwardingInstrumentation : public PassInstrumentation {
public:
  explicit ForwardingInstrumentation(PassInstrumentor &outer) : outer(outer) {}

  void runBeforePipeline(std::optional<OperationName> name,
                         const PipelineParentInfo &parent) override {
    outer.runBeforePipeline(name, parent);
  }
  void runAfterPipeline(std::optional<OperationName> name,
                        const PipelineParentInfo &parent) override {
    outer.runAfterPipeline(name, parent);
  }
  void runBeforePass(Pass *pass, Operation *op) override {
    outer.runBeforePass(pass, op);
  }
  void runAfterPass(Pass *pass, Operation *op) override {
    outer.runAfterPass(pass, op);
  }
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    outer.runAfterPassFailed(pass, op);
  }

private:
  PassInstrumentor &outer;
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
  Driver(Compiler::Impl &compiler, ModuleOp program,
         const CompileOptions &options, OutputKind output,
         const StageObservers &observers)
      : compiler(compiler), program(program), context(program.getContext()),
        options(options), output(output), observers(observers) {}

  FailureOr<std::vector<ModuleResult>> run();

private:
  void plan(std::vector<ModuleResult> &modules);
  Variant *addVariant(const TargetChoice &choice, Location location);
  SmallVector<Variant *> variantsFor(gpu::GPUModuleOp module,
                                     ArrayRef<TargetChoice> ofOptions);
  LogicalResult runPasses(const OpPassManager &passes, gpu::GPUModuleOp module,
                          bool verifies);
  SmallVector<Job *> startOrder();
  void runJob(Job &job);
  BackendResult findOrCompile(Job &job, const DeviceModule &module,
                              ArrayRef<Operation *> refused, StageClock &clock);
  BackendResult compile(Job &job, const DeviceModule &module,
                        ArrayRef<Operation *> refused, bool lineTables,
                        StageClock &clock);
  void readBack(Job &job);

  Compiler::Impl &compiler;
  ModuleOp program;
  MLIRContext *context;
  const CompileOptions &options;
  OutputKind output;
  const StageObservers &observers;
  std::optional<Cache> cache;
  std::string llvmOptions;
  std::atomic<bool> hasStored = false;
  std::deque<Variant> variants;
  DenseMap<Attribute, SmallVector<Variant *>> variantsOfTargets;
  std::vector<Job> jobs;
};

} // namespace

void runInParallel(MLIRContext *context, size_t count,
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

static Location locate(StringRef symbol, gpu::GPUModuleOp module) {
  Operation *op = symbol.empty() ? nullptr : module.lookupSymbol(symbol);
  return op ? op->getLoc() : module.getLoc();
}

void report(const BackendDiagnostic &diagnostic, Location location) {
  using Severity = BackendDiagnostic::Severity;
  if (diagnostic.line)
    location = FileLineColLoc::get(location.getContext(), diagnostic.file,
                                   diagnostic.line, diagnostic.column);
  (diagnostic.severity == Severity::Error     ? emitError(location)
   : diagnostic.severity == Severity::Warning ? emitWarning(location)
                                              : emitRemark(location))
      << diagnostic.message;
}

std::optional<Cache> openCache(const CompileOptions &options,
                               std::string &llvmOptions) {
  std::string folder = options.cacheDir;
  if (folder.empty())
    folder = llvm::sys::Process::GetEnv("HSACO_CACHE_DIR").value_or("");
  // A hit would leave nothing to dump.
  if (folder.empty() || !options.dumpDir.empty())
    return std::nullopt;
  std::optional<std::string> described = describeLlvmOptions();
  if (!described)
    return std::nullopt;
  llvmOptions = std::move(*described);
  return Cache(folder);
}

/// Null after an error.
Variant *Driver::addVariant(const TargetChoice &choice, Location location) {
  const CompileOptions &own = choice.options;
  std::shared_ptr<const SharedBackend> backend;
  if (failed(reportErrors(
          llvm::joinErrors(checkFeatures(choice.target),
                           compiler.backends.get(backendOptionsOf(own, output))
                               .moveInto(backend)),
          location)))
    return nullptr;

  Variant &variant = variants.emplace_back(
      Variant{choice, backend, choice.toAttribute(context)});
  const CompilerHooks &hooks = compiler.hooks;
  if (hooks.beforeLowering)
    hooks.beforeLowering(variant.beforeLowering);
  buildDeviceLowering(variant.lowering, choice.target, own);
  if (hooks.afterLowering)
    hooks.afterLowering(variant.lowering);
  if (cache)
    variant.fingerprint = Cache::makeKey(
        {backend->fingerprint(), debugString(variant.attribute),
         describeForCache(own), llvmOptions, hooks.afterLoweringVersion});
  return &variant;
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
  for (const TargetChoice &choice : *choices)
    if (Variant *variant = addVariant(choice, module.getLoc()))
      entry->second.push_back(variant);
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

LogicalResult Driver::runPasses(const OpPassManager &passes,
                                gpu::GPUModuleOp module, bool verifies) {
  PassManager pm(context);
  static_cast<OpPassManager &>(pm) = passes;
  pm.enableVerifier(verifies);
  if (observers.instrumentor)
    pm.addInstrumentation(
        std::make_unique<ForwardingInstrumentation>(*observers.instrumentor));
  return pm.run(module);
}

BackendResult Driver::compile(Job &job, const DeviceModule &module,
                              ArrayRef<Operation *> refused, bool lineTables,
                              StageClock &clock) {
  // The backend calls this under its crash recovery.
  auto makeModule =
      [&](llvm::LLVMContext &llvmContext) -> std::unique_ptr<llvm::Module> {
    MessageCapture capture(job.messages);
    clock.begin("Lower to LLVM and ROCDL");
    ModuleCopy copy(module.op, job.variant.attribute);
    auto copies = llvm::map_to_vector(
        refused, [&](Operation *op) { return copy.mapping.lookup(op); });
    // Our own passes are verified by their tests, and by LLVM after them.
    bool verifies = compiler.hooks.afterLowering && refused.empty();
    if (failed(leaveOut(copies, copy.op, options)) ||
        failed(runPasses(job.variant.lowering, copy.op, verifies)))
      return nullptr;
    clock.begin("Translate to LLVM IR");
    return translateToLLVMIR(copy.op, module, lineTables, llvmContext);
  };
  BackendJob backendJob;
  backendJob.name = job.name;
  backendJob.makeModule = makeModule;
  backendJob.isInOptionScope = true;
  if (refused.empty())
    backendJob.signatures = describeSignatures(module, options.barePointers);
  backendJob.requiredGrids = describeGrids(module);
  backendJob.parallelFor = [&](size_t count, function_ref<void(size_t)> task) {
    runInParallel(context, count, task);
  };
  backendJob.onStage = [&](StringRef stage) { clock.begin(stage); };
  return job.variant.backend->get().compile(backendJob,
                                            job.variant.choice.target);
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

BackendResult Driver::findOrCompile(Job &job, const DeviceModule &module,
                                    ArrayRef<Operation *> refused,
                                    StageClock &clock) {
  std::string key;
  if (cache && refused.empty()) {
    clock.begin("Look up in the cache");
    key = Cache::makeKey(
        {job.variant.fingerprint, describeForCache(module, options.debugInfo)});
    if (std::optional<BackendResult> found = cache->find(key))
      return std::move(*found);
  }
  size_t earlier = job.messages.size();
  bool lineTables = options.debugInfo || !refused.empty();
  BackendResult result = compile(job, module, refused, lineTables, clock);
  if (result.succeeded()) {
    // An entry has no room for what MLIR itself said.
    if (!key.empty() && job.messages.size() == earlier) {
      cache->store(key, result);
      hasStored = true;
    }
  } else if (!lineTables && !result.diagnostics.empty()) {
    BackendResult located =
        compile(job, module, refused, /*lineTables=*/true, clock);
    if (!located.succeeded())
      return located;
  }
  return result;
}

void Driver::runJob(Job &job) {
  MessageCapture capture(job.messages);
  StageClock clock(observers.timer);
  auto giveUp = [&] {
    if (!hasErrors(job.messages))
      emitError(job.module.op->getLoc())
          << "cannot compile module '" << job.name << "'";
  };
  const TargetChoice &choice = job.variant.choice;
  if (failed(checkLoweredFor(job.module.op, choice.target)))
    return;

  std::optional<ModuleCopy> hooked;
  DeviceModule module = job.module;
  if (!job.variant.beforeLowering.empty()) {
    clock.begin("Run the hook before lowering");
    hooked.emplace(module.op, job.variant.attribute);
    if (failed(runPasses(job.variant.beforeLowering, hooked->op,
                         /*verifies=*/true)))
      return giveUp();
    module = describeCopy(hooked->op, job.module, options.maxBlockSize);
  }

  clock.begin("Check");
  SmallVector<Operation *> refused =
      checkForLowering(module, choice.target, choice.options);
  (void)checkLaunchSizes(module);
  BackendResult result = findOrCompile(job, module, refused, clock);
  for (const BackendDiagnostic &diagnostic : result.diagnostics)
    report(diagnostic, locate(diagnostic.symbol, module.op));
  if (!result.succeeded() || !refused.empty())
    return giveUp();
  job.result.compiled.bytes = std::move(result.bytes);
  clock.begin("Read back");
  if (output == OutputKind::Hsaco)
    readBack(job);
}

/// Largest first, or the last to start might leave the other cores idle.
SmallVector<Job *> Driver::startOrder() {
  SmallVector<std::pair<int64_t, Job *>> ranked;
  for (Job &job : jobs) {
    int64_t rank = 0;
    if (context->isMultithreadingEnabled())
      job.module.op->walk([&](Operation *) { --rank; });
    ranked.emplace_back(rank, &job);
  }
  llvm::sort(ranked);
  return llvm::to_vector(llvm::make_second_range(ranked));
}

FailureOr<std::vector<ModuleResult>> Driver::run() {
  std::vector<ModuleResult> modules;
  for (DeviceModule &module : findDeviceModules(program, options.maxBlockSize))
    modules.push_back({std::move(module), {}});

  // Taken here, since a job that waited for it would hold up the thread pool.
  auto optionScope = LlvmOptionScope::enter(options.llvmOptions);
  if (!optionScope)
    return reportErrors(optionScope.takeError(), program.getLoc());

  Messages messages;
  {
    MessageRouter router(context);
    MessageCapture capture(messages);
    if (!compiler.hooks.afterLowering ||
        !compiler.hooks.afterLoweringVersion.empty())
      cache = openCache(options, llvmOptions);
    plan(modules);
    SmallVector<Job *> order = startOrder();
    runInParallel(context, jobs.size(), [&](size_t i) {
      Job &job = *order[i];
      context->executeAction<CompileModuleAction>(
          [&] { runJob(job); },
          {IRUnit(static_cast<Operation *>(job.module.op))}, job.name,
          jobs.size());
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
compileProgram(Compiler::Impl &compiler, ModuleOp program,
               const CompileOptions &options, OutputKind output,
               const StageObservers &observers) {
  return Driver(compiler, program, options, output, observers).run();
}

} // namespace hsaco
