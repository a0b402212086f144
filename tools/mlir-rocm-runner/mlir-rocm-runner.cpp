// Runs an MLIR program, or one kernel of an MLIR file or a code object.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Common/CommandLine.h"
#include "Common/CompileFlags.h"
#include "Common/MlirInput.h"
#include "Common/Stopping.h"
#include "Verify.h"

#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Conversion/Compile.h"
#include "hsaco/Conversion/Passes.h"
#include "hsaco/Runner/HostProgram.h"
#include "hsaco/Runner/KernelRunner.h"
#include "hsaco/Runtime/Device.h"
#include "hsaco/Runtime/Mgpu.h"
#include "hsaco/Target/Error.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"

using namespace llvm;
using namespace hsaco;

static constexpr StringLiteral help = R"(
Runs an MLIR program, or one kernel, on an AMD GPU or the emulator.

  mlir-rocm-runner saxpy.mlir --chip=gfx1100 --check
  mlir-rocm-runner k.hsaco --kernel=fill --grid=4 --block=64 --arg=256xi32=0 --print=0

Device
  --device=auto|gpu|emulator  auto takes the emulator where there is no GPU
  --chip=NAME[,NAME...]       the GPUs to emulate (gfx942, or a code object's own)
  --device-index=N            which GPU to start on
  --check, --stats            emulator: find races and missing waits; count work
  --profile[=FILE]            emulator: costs by source line; FILE.json, or for KCachegrind
  --verify                    find undefined behaviour and miscompiles, from the MLIR
  --timeout=SECONDS           stop a kernel that runs longer
  --hsa-library=PATH          open this in place of ROCr
  --list-devices              show the devices, and why a GPU was not used
MLIR program (it also takes the code generation flags of hsaco-compile)
  -e NAME, --entry-point-result=void|i32|i64|f32   the function to run (main)
  -O0 to -O3, --wave-size=32|64, --shared-libs=LIST
  --place-buffers             make the host buffers that launches use reachable
  --target=NAME               compile for this, such as a generic, not the device
  --compile-timeout=SECONDS   the longest that one module may take (300)
One kernel of an MLIR file, LLVM IR, assembly, a code object or a bundle
  --kernel=NAME --grid=X[,Y,Z] --block=X[,Y,Z]     the grid counts workgroups
  --shared-memory=BYTES       dynamic workgroup memory
  --arg=VALUE                 i32=7, 1024xf32=0, 4xi32=1,2,3,4 or @x.npy; one each
  --print=INDEX, --save=INDEX=out.npy              show or keep a buffer afterwards
)";

namespace {
struct Flags {
  cl::opt<std::string> input{cl::Positional};

  cl::opt<std::string> device{"device"}, chip{"chip"},
      hsaLibrary{"hsa-library"};
  cl::opt<bool> check{"check"}, verify{takeFlagName("verify")},
      listDevices{"list-devices"};
  cl::opt<double> timeout{"timeout"};
  cl::opt<unsigned> deviceIndex{"device-index"};

  CompileFlags compile;
  StopConditions stop;
  cl::opt<std::string> target{"target"}, entryPoint{"e", cl::init("main")},
      entryPointResult{"entry-point-result"};
  cl::list<std::string> sharedLibs{"shared-libs", cl::CommaSeparated};

  cl::opt<std::string> kernel{"kernel"}, grid{"grid"}, block{"block"};
  cl::opt<uint64_t> sharedMemory{"shared-memory"};
  cl::list<std::string> arguments{"arg"}, prints{"print"}, saves{"save"};

  cl::opt<bool> stats{takeFlagName("stats")};
  cl::opt<std::string> profile{"profile", cl::ValueOptional};
  ArrayRef<char *> words;
};
} // namespace

static Expected<DeviceOptions> deviceOptions(Flags &flags) {
  Expected<DeviceOptions> options = DeviceOptions::fromEnvironment();
  if (!options)
    return options;
  if (flags.device.getNumOccurrences())
    if (Error error = parseDeviceChoice(flags.device).moveInto(options->choice))
      return error;
  if (!flags.chip.empty())
    options->emulatedChip = flags.chip;
  if (flags.deviceIndex.getNumOccurrences())
    options->index = flags.deviceIndex.getValue();
  if (!flags.hsaLibrary.empty())
    options->hsaLibrary = flags.hsaLibrary;
  if (!(flags.timeout >= 0))
    return makeError("--timeout is {0}; give seconds, or 0 for no limit",
                     flags.timeout.getValue());
  if (flags.timeout.getNumOccurrences())
    options->timeoutSeconds = flags.timeout;
  options->check |= flags.check;
  options->stats |= flags.stats;
  if (flags.profile.getNumOccurrences()) {
    // Two loads that LLVM merges would otherwise have no line.
    if (cl::Option *pick =
            cl::getRegisteredOptions().lookup("pick-merged-source-locations"))
      pick->addOccurrence(0, pick->ArgStr, "true");
    // The setting takes 0 and 1 for off and on.
    StringRef file = flags.profile;
    options->emulatorSettings["HSACO_EMULATOR_PROFILE"] =
        file.empty() ? "1" : (file.size() == 1 ? "./" : "") + file.str();
  }
  return options;
}

static KernelRunOptions kernelOptions(Flags &flags) {
  return {flags.kernel,    flags.grid,   flags.block, flags.sharedMemory,
          flags.arguments, flags.prints, flags.saves};
}

static CompileOptions compileOptions(Flags &flags, const DeviceInfo &device) {
  CompileOptions compile = flags.compile.options();
  compile.chips = {flags.target.empty() ? device.target.str()
                                        : flags.target.getValue()};
  // The emulator's reports name source lines.
  compile.debugInfo |= device.isEmulator;
  return compile;
}

/// Leaves `verifier` empty without `--verify`.
static Error startVerifier(Flags &flags, mlir::ModuleOp program,
                           const CompileOptions &compile,
                           const DeviceOptions &device,
                           std::optional<Verifier> &verifier) {
  if (!flags.verify)
    return Error::success();
  Expected<VerifyOptions> options =
      verifyOptions(program, compile, device, flags.words);
  if (!options)
    return options.takeError();
  verifier.emplace(program, std::move(*options));
  return Error::success();
}

[[noreturn]] static void exitAfterRun(Error error,
                                      const std::optional<Verifier> &verifier) {
  if (!error && verifier) {
    outs().flush();
    std::fflush(stdout);
    errs() << verifier->summary() << '\n';
  }
  exitTool(std::move(error));
}

/// Keeps the first module that has the kernel. With no name, the file must have
/// only one.
static Error keepModuleOf(StringRef kernel, mlir::ModuleOp program) {
  SmallVector<mlir::Operation *> modules;
  std::vector<StringRef> names;
  mlir::Operation *chosen = nullptr;
  program->walk([&](mlir::Operation *op) {
    if (op->getName().getStringRef() == "gpu.module")
      modules.push_back(op);
    if (!op->hasAttr("gpu.kernel") && !op->hasAttr("rocdl.kernel"))
      return;
    names.push_back(mlir::SymbolTable::getSymbolName(op));
    if (!chosen && (kernel.empty() || names.back() == kernel))
      chosen = op->getParentOp();
  });
  if (!kernel.empty() && !chosen)
    return unknownKernelError(kernel, names);
  if (kernel.empty() && names.size() > 1)
    return makeError("choose one kernel with --kernel=NAME; {0}",
                     listKernelNames(names));
  for (mlir::Operation *module : modules)
    if (module != chosen)
      module->erase();
  return Error::success();
}

static Error needsMlirError(Flags &flags) {
  return makeError("--verify needs the kernel's MLIR, and '{0}' is compiled "
                   "already; give its source, with the same flags",
                   flags.input.getValue());
}

static Error runKernelOfLlvm(MlirInput &input, SourceKind kind, Flags &flags,
                             DeviceOptions options) {
  if (flags.verify)
    return needsMlirError(flags);
  if (options.emulatedChip.empty())
    if (Error error = chooseEmulatedChip(input.file().getBuffer())
                          .moveInto(options.emulatedChip))
      return error;
  Expected<Device &> device = Device::open(options);
  if (!device)
    return device.takeError();
  options.emulatedChip = device->info().target.str();
  Expected<CompiledModule> module = input.compile(
      kind, compileOptions(flags, device->info()), OutputKind::Hsaco);
  if (!module)
    return module.takeError();
  return runKernel(
      {module->objects.front().bytes, input.file().getBufferIdentifier()},
      kernelOptions(flags), options);
}

static Error runKernelOfMlir(MlirInput &input, Flags &flags,
                             DeviceOptions options) {
  StringRef name = input.file().getBufferIdentifier();
  Expected<mlir::ModuleOp> program = input.parse();
  if (!program)
    return program.takeError();
  if (failed(outlineKernels(*program)))
    return alreadyReported();
  if (Error error = keepModuleOf(flags.kernel, *program))
    return error;
  Expected<Device &> device = Device::open(options);
  if (!device)
    return device.takeError();
  options.emulatedChip = device->info().target.str();

  CompileOptions compile = compileOptions(flags, device->info());
  std::optional<Verifier> verifier;
  if (Error error = startVerifier(flags, *program, compile, options, verifier))
    return error;
  auto modules = compileGpuModules(*program, compile);
  if (failed(modules))
    return alreadyReported();
  if (modules->empty())
    return makeError("'{0}' has no kernel for an AMD GPU", name);
  KernelRunOptions run = kernelOptions(flags);
  run.observer = verifier ? &*verifier : nullptr;
  exitAfterRun(
      runKernel({modules->front().objects.front().bytes, name}, run, options),
      verifier);
}

static Error runPasses(mlir::ModuleOp program,
                       function_ref<void(mlir::PassManager &)> build) {
  mlir::PassManager passes(program->getContext());
  mlir::applyDefaultTimingPassManagerCLOptions(passes);
  build(passes);
  return failed(passes.run(program)) ? alreadyReported() : Error::success();
}

static Error runProgram(MlirInput &input, Flags &flags,
                        const DeviceOptions &options) {
  HostOptions host{flags.entryPoint, flags.entryPointResult, flags.sharedLibs,
                   flags.compile.explicitOptLevel()};
  if (host.optLevel > 3u)
    return makeError("there is no -O{0}; use -O0 to -O3", *host.optLevel);

  Expected<mlir::ModuleOp> program = input.parse();
  if (!program)
    return program.takeError();
  if (failed(checkEntryPoint(*program, host)))
    return alreadyReported();
  Expected<DeviceInfo> device = openMgpuDevice(options);
  if (!device)
    return device.takeError();

  CompileOptions compile = compileOptions(flags, *device);
  host.avoidMiscompiles = compile.avoidMiscompiles;
  auto choosesDevice = [](mlir::gpu::SetDefaultDeviceOp) {
    return mlir::WalkResult::interrupt();
  };
  if (flags.target.empty() && program->walk(choosesDevice).wasInterrupted())
    for (const DeviceInfo &other : mgpuDevices())
      if (!is_contained(compile.chips, other.target.str()))
        compile.chips.push_back(other.target.str());
  if (flags.verify) {
    // The verifier judges launches, so it must see those that are made here.
    if (Error error = runPasses(*program, [&](mlir::PassManager &passes) {
          buildFrontEndLowering(passes, compile);
        }))
      return error;
    compile.placeBuffers = false;
  }
  std::optional<Verifier> verifier;
  if (Error error = startVerifier(flags, *program, compile, options, verifier))
    return error;
  if (verifier)
    verifier->instrument(*program, host);
  if (Error error = runPasses(*program, [&](mlir::PassManager &passes) {
        buildGpuLowerToHsacoPipeline(passes, compile);
      }))
    return error;

  std::optional<TimedCompile> timed(std::in_place, "the host code",
                                    TimedCompile::Whole);
  std::optional<CrashMessage> onCrash;
  host.onCompiled = [&] {
    timed.reset();
    onCrash.emplace("the program's host code crashed",
                    CrashMessage::Blame::Input);
  };
  exitAfterRun(failed(runHostProgram(*program, host)) ? alreadyReported()
                                                      : Error::success(),
               verifier);
}

static Error run(Flags &flags) {
  if (Error error = flags.stop.install())
    return error;
  Expected<DeviceOptions> options = deviceOptions(flags);
  if (!options)
    return options.takeError();
  if (flags.listDevices)
    return listDevices(*options, outs());
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(flags.input);
  if (!file)
    return file.takeError();
  if (isCodeObjectFile((*file)->getBuffer()))
    return flags.verify ? needsMlirError(flags)
                        : runKernel(**file, kernelOptions(flags), *options);
  MlirInput input;
  Expected<std::optional<SourceKind>> kind = input.open(std::move(*file));
  if (!kind)
    return kind.takeError();
  if (*kind)
    return runKernelOfLlvm(input, **kind, flags, *options);
  bool namesKernel = any_of(kernelFlags, [](StringRef name) {
    return cl::getRegisteredOptions()[name]->getNumOccurrences();
  });
  return namesKernel ? runKernelOfMlir(input, flags, *options)
                     : runProgram(input, flags, *options);
}

int main(int argc, char **argv) {
  Flags flags;
  flags.words = {argv + 1, argv + argc};
  mlir::registerDefaultTimingManagerCLOptions();
  parseCommandLine(argc, argv, help, {"--arg"});
  CrashMessage onCrash("internal error");
  exitTool(run(flags));
}
