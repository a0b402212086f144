// Compiles the GPU modules of an MLIR file, or LLVM IR, to code objects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Common/CommandLine.h"
#include "Common/CompileFlags.h"
#include "Common/MlirInput.h"
#include "Common/Stopping.h"
#include "Outputs.h"
#include "Serve.h"

#include "hsaco/Backend/DeviceLibs.h"
#include "hsaco/Conversion/Compile.h"
#include "hsaco/Target/Error.h"

#include "mlir/Support/Timing.h"

using namespace llvm;
using namespace hsaco;

static constexpr StringLiteral help = R"(
Compiles the GPU modules of an MLIR file ('-' is standard input) for AMD GPUs.
It also takes LLVM IR, bitcode and assembly.

  hsaco-compile kernels.mlir --chip=gfx942,gfx1100 -o kernels.hsaco

  --chip=LIST             chips or target ids; several make an offload bundle
  -o FILE                 the output, for one module (--module=NAME picks it)
  --output-dir=DIR        a file for each module
  --emit=hsaco|llvm|bitcode|asm     text goes to standard output by default
Code generation
  -O0 to -O3, --opt-level=N (2)     --wave-size=32|64     --features=+cumode,...
  --code-object-version=4|5|6       --fast-math           --debug-info
  --max-block-size=N (256)          --bare-pointers       --index-bitwidth=32|64
  --daz  --unsafe-math  --finite-only  --unsafe-sqrt        looser float rules
  --atomics=system|device|relaxed   --llvm-options=-NAME=VALUE,...
  --link=LIST             bitcode files that define functions the kernels call
  --device-libs=DIR       ocml.bc and ockl.bc, in place of the built-in ones
  --linker=PATH           an lld to run, in place of the built-in one
  --avoid-miscompiles=false         without the workarounds for LLVM and MLIR
  --test-mode             no device libs and no linker: a relocatable object
Builds
  --cache-dir=DIR         reuse earlier results (or set HSACO_CACHE_DIR)
  --dump-dir=DIR          keep each module's .ll, .s, .o and .hsaco
  --depfile=FILE          write a Makefile rule that lists the inputs
  --compile-timeout=SECONDS (300)   the longest that one module may take
  --threads=N, --mlir-timing, --list-chips, --license, --version
)";

namespace {
struct Flags {
  cl::opt<std::string> input{cl::Positional};
  cl::list<std::string> chips{"chip", cl::CommaSeparated};
  cl::opt<std::string> output{"o"}, outputDir{"output-dir"}, module{"module"},
      depfile{"depfile"};
  cl::opt<std::string> emit{"emit", cl::init("hsaco")};
  CompileFlags compile;
  StopConditions stop;
  cl::opt<bool> testMode{"test-mode"}, listChips{"list-chips"},
      license{"license"};
  cl::opt<bool> disableThreading{"mlir-disable-threading"};
  cl::opt<unsigned> threads{takeFlagName("threads")};
};
} // namespace

static Expected<OutputOptions> outputOptions(Flags &flags,
                                             const CompileOptions &compile) {
  OutputOptions options{OutputKind::Hsaco, flags.output, flags.outputDir,
                        flags.depfile, compile.link};
  if (Error error = parseOutputKind(flags.emit).moveInto(options.kind))
    return makeError("--{0}", toString(std::move(error)));
  if (!options.file.empty() && !options.folder.empty())
    return makeError("give -o or --output-dir, not both");
  if (options.file.empty() && options.folder.empty() &&
      is_contained({OutputKind::Hsaco, OutputKind::Bitcode}, options.kind))
    return makeError("no output; give -o FILE or --output-dir=DIR");

  if (flags.input != "-")
    options.inputs.insert(options.inputs.begin(), flags.input);
  if (!compile.deviceLibs.empty())
    append_values(options.inputs, compile.deviceLibs + "/ocml.bc",
                  compile.deviceLibs + "/ockl.bc");
  return options;
}

static Error compile(Flags &flags, MlirInput &input) {
  CompileOptions options = flags.compile.options();
  options.chips = flags.chips;
  options.testMode = flags.testMode;
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(flags.input);
  if (!file)
    return file.takeError();
  Expected<OutputOptions> outputs = outputOptions(flags, options);
  if (!outputs)
    return outputs.takeError();

  Expected<std::optional<SourceKind>> kind = input.open(std::move(*file));
  if (!kind)
    return kind.takeError();
  if (*kind) {
    Expected<CompiledModule> module =
        input.compile(**kind, options, outputs->kind);
    return module ? writeOutputs(*module, *outputs) : module.takeError();
  }

  mlir::DefaultTimingManager timer;
  mlir::applyDefaultTimingManagerCLOptions(timer);
  mlir::TimingScope timing = timer.getRootScope(),
                    parsing = timing.nest("Parse");
  Expected<mlir::ModuleOp> program = input.parse();
  parsing.stop();
  if (!program)
    return program.takeError();
  std::optional<TimedCompile> timed(
      std::in_place, "the code outside the GPU modules", TimedCompile::Whole);
  if (failed(outlineKernels(*program)))
    return alreadyReported();
  if (!flags.module.empty())
    if (Error error = keepOnlyModule(flags.module, *program))
      return error;
  FailureOr<std::vector<CompiledModule>> modules =
      compileGpuModules(*program, options, outputs->kind, &timing);
  timed.reset();
  if (failed(modules))
    return alreadyReported();
  if (modules->empty())
    return makeError("'{0}' has no gpu.module or gpu.launch for an AMD GPU",
                     flags.input.getValue());
  mlir::TimingScope writing = timing.nest("Write");
  return writeOutputs(*modules, *outputs);
}

int main(int argc, char **argv) {
  if (argc == 2 && StringRef(argv[1]) == "--serve-python")
    exitTool(serve());
  Flags flags;
  mlir::registerDefaultTimingManagerCLOptions();
  parseCommandLine(argc, argv, help);
  CrashMessage onCrash("internal error");
  if (Error error = flags.stop.install())
    exitTool(std::move(error));

  if (flags.listChips) {
    for (const Chip &chip : Chip::all())
      if (chip.isCompilable)
        outs() << chip.name << '\n';
    exitTool(Error::success());
  }
  if (flags.license) {
    outs()
        << "mlir-hsaco, LLVM, MLIR and lld: Apache-2.0 WITH LLVM-exception\n";
    if (std::optional<BuiltInDeviceLibs> libraries = builtInDeviceLibs())
      outs() << "\nThe built-in ROCm device libs: NCSA\n\n"
             << libraries->license;
#ifdef HSACO_HAVE_JEMALLOC
    extern const char *jemallocLicense;
    outs() << "\njemalloc: BSD-2-Clause\n\n" << jemallocLicense;
#endif
    exitTool(Error::success());
  }
  MlirInput input(flags.disableThreading ? 1 : flags.threads.getValue());
  exitTool(compile(flags, input));
}
