// Judges each launch, and words what comes of it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Session.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"
#include "hsaco/Target/Target.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdio>

using namespace mlir;
using namespace hsaco;
using reference::Finding;

Verifier::State::State(ModuleOp program, VerifyOptions given)
    : options(std::move(given)), source(program.clone()),
      sites(findLaunchSites(*source)), interpreter(options.meaning) {
  source->walk([&](Operation *op) {
    isOnlyWriter &= !llvm::is_contained<StringRef>(
        {"async", "omp"}, op->getName().getDialectNamespace());
  });
  launch.timeoutSeconds = options.timeoutSeconds;
}

llvm::Expected<reference::Options>
hsaco::meaningOf(ModuleOp program, const CompileOptions &compile) {
  llvm::Expected<Target> target = Target::create(
      compile.chips.empty() ? "" : compile.chips.front(),
      {compile.features, compile.waveSize, compile.codeObjectVersion});
  if (!target)
    return target.takeError();
  bool isRelaxed = compile.fastMath || compile.daz || compile.unsafeMath ||
                   compile.finiteOnly || compile.unsafeSqrt;
  program.walk([&](gpu::GPUModuleOp module) {
    if (ArrayAttr targets = module.getTargetsAttr())
      targets.walk([&](ROCDL::ROCDLTargetAttr flags) {
        isRelaxed |= flags.hasFastMath() || flags.hasDaz() ||
                     flags.hasFiniteOnly() || flags.hasUnsafeMath() ||
                     !flags.hasCorrectSqrt();
      });
  });
  return reference::Options{target->waveSize(),
                            compile.indexBitwidth == 32 ? 32u : 64u, isRelaxed};
}

Verifier::Verifier(ModuleOp program, VerifyOptions options)
    : state(std::make_unique<State>(program, std::move(options))) {}
Verifier::~Verifier() = default;

void Verifier::instrument(ModuleOp program, HostOptions &host) {
  instrumentLaunches(findLaunchSites(program));
  addHostHooks(*state, host);
}

static InFlightDiagnostic emit(InFlightDiagnostic diagnostic,
                               const Finding &finding) {
  // What the program has printed comes first.
  std::fflush(stdout);
  diagnostic << finding.message;
  for (const Finding::Note &note : finding.notes)
    diagnostic.attachNote(note.op->getLoc()) << note.message;
  return diagnostic;
}

void Verifier::State::skip(Location place, const Twine &name,
                           StringRef reason) {
  ++skippedCount;
  memory->noteAllWritten();
  if (warnedOf.insert(place).second)
    emitWarning(place) << name << " is not verified: " << reason;
}

LogicalResult
Verifier::State::report(const std::optional<Allocations::Leak> &leak) {
  if (!leak)
    return success();
  Location place = leak->finding.op->getLoc();
  if (!leak->isCopy)
    return emit(emitError(place), leak->finding);
  if (warnedOf.insert(place).second)
    emit(emitWarning(place), leak->finding);
  return success();
}

LogicalResult Verifier::State::beginLaunch(const LaunchSite &site,
                                           ArrayRef<uint64_t> words) {
  // The runtime does nothing for an empty grid, and has errors for the rest.
  ArrayRef<uint64_t> sizes = words.take_front(6);
  if (llvm::any_of(sizes, [](uint64_t size) { return !size || size >> 32; }) ||
      llvm::any_of(sizes.drop_front(3),
                   [](uint64_t size) { return size > maxBlockSize; }) ||
      llvm::product_of(sizes.drop_front(3)) > maxBlockSize || words[6] >> 20 ||
      llvm::any_of(llvm::seq(3), [&](int axis) {
        return sizes[axis] * sizes[3 + axis] >> 32;
      }))
    return success();
  llvm::copy(sizes.take_front(3), launch.grid.begin());
  llvm::copy(sizes.drop_front(3), launch.block.begin());
  launch.dynamicSharedBytes = words[6];
  launch.arguments = words.drop_front(shapeWordCount);

  if (!site.obstacle.empty() || mayBeBlocked) {
    // The operation that needs such an argument says more.
    const std::optional<Finding> *inside =
        site.kernel && site.kernel->getName().getDialectNamespace() == "gpu"
            ? &interpreter.findUnsupported(site.kernel)
            : nullptr;
    if (inside && *inside)
      skip((*inside)->op->getLoc(), site.name(), (*inside)->message);
    else
      skip((site.launch ? site.launch : site.kernel)->getLoc(), site.name(),
           site.obstacle.empty() ? "an earlier launch may be waiting for it"
                                 : site.obstacle);
    if (inside)
      interpreter.forgetGlobalsOf(site.kernel);
    return success();
  }

  if (options.onProgress)
    launch.onProgress = [&](uint64_t done, uint64_t blocks) {
      options.onProgress([&] { return site.name(); }, done, blocks);
    };
  execution.emplace(interpreter.run(site.kernel, launch, *memory));
  if (launch.onProgress)
    launch.onProgress(0, 0);
  std::optional<Finding> finding = execution->finding();
  if (!finding)
    return success();
  execution.reset();
  if (finding->kind == Finding::Kind::Unsupported) {
    // It was interpreted up to a loop that did not end, or to some limit.
    mayBeBlocked = !interpreter.findUnsupported(site.kernel);
    skip(finding->op->getLoc(), site.name(), finding->message);
    return success();
  }
  InFlightDiagnostic error = emit(emitError(finding->op->getLoc()), *finding);
  error.attachNote((site.launch ? site.launch : site.kernel)->getLoc())
      << "the mistake is in " << site.name()
      << " or its arguments, not in the compiler";
  return error;
}

static llvm::Expected<std::string>
writeReproducer(ModuleOp program, const VerifyOptions &options) {
  SmallString<128> path(options.reproducerFolder), name;
  if (path.empty())
    llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
  llvm::sys::fs::createUniquePath("hsaco-reproducer-%%%%%%%%.mlir", name,
                                  /*MakeAbsolute=*/false);
  llvm::sys::path::append(path, name);
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << "// One launch whose result differs from what its source means. "
            "Run it with:\n"
         << "// mlir-rocm-runner " << name << options.flags << "\n";
  program.print(stream);
  if (llvm::Error error = writeFile(path, text))
    return error;
  return path.str().str();
}

void Verifier::State::explainDifference(const LaunchSite &site,
                                        Finding finding) {
  std::string reproducer =
      "there is no reproducer, since the kernel follows pointers in memory";
  if (OwningOpRef<ModuleOp> program =
          makeReproducer(site, launch, *execution)) {
    llvm::Expected<std::string> path = writeReproducer(*program, options);
    reproducer =
        path ? "please report it with the reproducer " + *path
             : "there is no reproducer: " + llvm::toString(path.takeError());
  }
  finding.message = "wrong result: " + finding.message;
  finding.notes.push_back(
      {site.launch ? site.launch : site.kernel,
       "the source of " + site.name() +
           " is well defined for this input, so the fault is the "
           "toolchain's; " +
           reproducer});
  emit(emitError(finding.op->getLoc()), finding);
}

LogicalResult Verifier::State::endLaunch(const LaunchSite &site) {
  if (!execution)
    return success();
  std::optional<Finding> difference = execution->compare(values, isOnlyWriter);
  if (difference)
    explainDifference(site, *difference);
  LogicalResult result =
      difference ? failure() : report(memory->noteStored(*execution));
  execution.reset();
  ++verifiedCount;
  return result;
}

static uint64_t wordOf(StringRef bytes) {
  uint64_t word = 0;
  llvm::copy(bytes.take_front(sizeof(word)), reinterpret_cast<char *>(&word));
  return word;
}

/// Reads one parameter from the kernel arguments that stand for it. Says
/// whether it is of a type whose layout there is known.
static bool appendWords(Type type, ArrayRef<std::string> values,
                        unsigned indexBits, std::vector<uint64_t> &words) {
  if (auto memref = dyn_cast<MemRefType>(type)) {
    if (values.size() > 1) {
      llvm::append_range(words, llvm::map_range(values.drop_front(), wordOf));
      return true;
    }
    auto [strides, offset] = memref.getStridesAndOffset();
    llvm::append_values(words, wordOf(values[0]), offset);
    llvm::append_range(words, memref.getShape());
    llvm::append_range(words, strides);
    return true;
  }
  unsigned count = 1;
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.getRank() == 1)
    count = vector.getNumElements(), type = vector.getElementType();
  else if (auto complex = dyn_cast<ComplexType>(type))
    count = 2, type = complex.getElementType();
  if (!type.isIntOrIndexOrFloat())
    return false;
  unsigned bits = type.isIndex() ? indexBits : type.getIntOrFloatBitWidth();
  for (unsigned i = 0; i < count; ++i)
    words.push_back(wordOf(StringRef(values[0]).substr(i * (bits / 8))));
  return count == 1 || bits % 8 == 0;
}

llvm::Error Verifier::observe(const KernelLaunch &launch,
                              function_ref<llvm::Error()> run) {
  llvm::Error errors = llvm::Error::success();
  std::mutex errorsMutex;
  state->memory.emplace([&](void *to, const void *from, uint64_t size) {
    llvm::Error error = launch.copy(to, from, size);
    std::lock_guard lock(errorsMutex);
    errors = llvm::joinErrors(std::move(errors), std::move(error));
  });
  // Any of them may be printed, so all are in the host's reach.
  for (auto [start, size] : launch.buffers) {
    auto address = reinterpret_cast<uint64_t>(start);
    state->memory->add({address, address + size}, Allocations::Kind::Output,
                       /*isNew=*/false);
  }

  LaunchSite site;
  state->source->walk([&](FunctionOpInterface function) {
    if (!site.kernel && function.getName() == launch.kernel &&
        function->getParentOp()->getName().getStringRef() == "gpu.module")
      site.kernel = function;
  });
  if (!site.kernel)
    return llvm::joinErrors(
        std::move(errors),
        makeError("kernel '{0}' is not in the MLIR source", launch.kernel));
  std::vector<uint64_t> words(launch.shape.grid.begin(),
                              launch.shape.grid.end());
  llvm::append_range(words, launch.shape.block);
  words.push_back(launch.shape.dynamicLdsBytes);
  if (site.kernel->getName().getStringRef() != "gpu.func")
    site.obstacle = "it is already lowered";
  else if (state->interpreter.findUnsupported(site.kernel) ||
           !llvm::all_of_zip(
               site.arguments(), launch.arguments,
               [&](Value parameter, ArrayRef<std::string> values) {
                 return appendWords(parameter.getType(), values,
                                    state->options.meaning.indexBits, words);
               }))
    site.obstacle = "the interpreter cannot read one of its arguments";

  if (launch.hasRunBefore && site.obstacle.empty())
    state->interpreter.forgetGlobalsOf(site.kernel);
  bool isRight = succeeded(state->beginLaunch(site, words));
  if (isRight && !errors)
    errors = run();
  if (isRight && !errors)
    isRight = succeeded(state->endLaunch(site));
  state->memory.reset();
  if (errors || isRight)
    return errors;
  // The diagnostic has said it all.
  return llvm::createStringError("");
}

std::string Verifier::summary() const {
  auto counted = [](uint64_t count, StringRef one, StringRef many) {
    return llvm::formatv("{0} {1}", count, count == 1 ? one : many).str();
  };
  const reference::ValueCounts &values = state->values;
  std::string line =
      "verified " + counted(state->verifiedCount, "launch", "launches") + ": " +
      counted(values.exact + values.bounded, "value", "values") + " compared";
  if (values.bounded)
    line += llvm::formatv(", {0} of them within a bound", values.bounded);
  if (values.leftOut)
    line += llvm::formatv(", {0} left out", values.leftOut);
  if (state->skippedCount)
    line += "; " + counted(state->skippedCount, "launch", "launches") +
            " not verified";
  return line;
}
