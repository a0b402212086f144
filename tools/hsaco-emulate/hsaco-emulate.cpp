// Runs any HIP, OpenMP or HSA program on the emulator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Common/CommandLine.h"

#include "hsaco/Runtime/System.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

static constexpr StringLiteral help = R"(
Runs a HIP, OpenMP, Triton or HSA program, unchanged, on the emulator.

  hsaco-emulate --chip=gfx90a --check -- ./my-hip-test --its-own-flag

  --chip=NAME[,NAME...]  the GPUs to emulate (gfx942)
  --check                find races and missing waits
  --stats                count each kernel's work
  --profile[=FILE]       count it for each source line; FILE is JSON or for KCachegrind
  --timeout=SECONDS      stop a kernel that runs longer
  --memory=SIZE          the memory of each GPU, such as 512M or 16G
  --strict               also the rules of HSA that AMD's own runtimes break

The exit status is the program's. Its child processes use the emulator too.
)";

namespace {
struct Flags {
  cl::opt<std::string> chip{"chip"}, timeout{"timeout"}, memory{"memory"};
  cl::opt<std::string> profile{"profile", cl::ValueOptional};
  cl::opt<bool> check{"check"}, strict{"strict"};
  cl::opt<bool> stats{takeFlagName("stats")};
  cl::list<std::string> stray{cl::Positional};
};
} // namespace

static void exportFlags(const Flags &flags) {
  auto set = [](const cl::Option &flag, const char *name,
                const std::string &value) {
    if (flag.getNumOccurrences())
      setenv(name, value.c_str(), /*replace=*/1);
  };
  set(flags.chip, "HSACO_EMULATOR_CHIP", flags.chip);
  set(flags.timeout, "HSACO_EMULATOR_TIMEOUT", flags.timeout);
  set(flags.memory, "HSACO_EMULATOR_MEMORY", flags.memory);
  set(flags.check, "HSACO_EMULATOR_CHECK", utostr(flags.check));
  set(flags.stats, "HSACO_EMULATOR_STATS", utostr(flags.stats));
  set(flags.strict, "HSACO_EMULATOR_STRICT", utostr(flags.strict));
}

/// Starts the emulator once, so that a bad setting is not taken for a missing
/// GPU by the program.
static Expected<std::vector<DeviceInfo>> findDevices() {
  Expected<DeviceOptions> options = DeviceOptions::fromEnvironment();
  if (!options)
    return options.takeError();
  options->choice = DeviceChoice::Emulator;
  options->hsaLibrary.clear();
  options->emulatorSettings["HSACO_EMULATOR_PROFILE"] = "";
  Expected<System> system = System::open(*options);
  if (!system)
    return system.takeError();
  return system->devices().vec();
}

static void addToPathList(const char *name, StringRef item, bool isFirst) {
  SmallVector<StringRef, 2> items = {item};
  if (StringRef old = std::getenv(name); !old.empty())
    items.insert(isFirst ? items.end() : items.begin(), old);
  setenv(name, join(items, ":").c_str(), /*replace=*/1);
}

static Error redirectHsa(StringRef library) {
  if (library.find_first_of(":;") != StringRef::npos)
    return makeError(
        "the dynamic loader cannot be given '{0}', as the path has "
        "a colon or a semicolon",
        library);
  // The search path serves dlopen, and the preload overrides a DT_RPATH. A
  // preload's path cannot have a space, so then the search path finds it too.
  addToPathList("LD_LIBRARY_PATH", sys::path::parent_path(library),
                /*isFirst=*/true);
  addToPathList("LD_PRELOAD",
                library.contains(' ') ? sys::path::filename(library) : library,
                /*isFirst=*/false);
  return Error::success();
}

static Error run(const Flags &flags, char **command) {
  if (!flags.stray.empty() || !*command)
    return makeError("name the program after '--', as in: hsaco-emulate "
                     "--chip=gfx90a -- ./program");
  exportFlags(flags);
  Expected<std::vector<DeviceInfo>> devices = findDevices();
  if (!devices)
    return devices.takeError();
  if (Error error = redirectHsa(devices->front().hsaLibrary))
    return error;
  if (flags.profile.getNumOccurrences()) {
    // The program may change its folder.
    SmallString<256> path(flags.profile);
    if (!path.empty())
      sys::fs::make_absolute(path);
    setenv("HSACO_EMULATOR_PROFILE", path.empty() ? "1" : path.c_str(),
           /*replace=*/1);
  }
  // With no driver to ask, hipcc would build for another chip.
  auto chipOf = [](const DeviceInfo &device) {
    return device.target.chip->name;
  };
  setenv("HCC_AMDGPU_TARGET", join(map_range(*devices, chipOf), ",").c_str(),
         /*replace=*/0);
  execvp(command[0], command);
  return makeError("cannot run '{0}': {1}", command[0], sys::StrError());
}

int main(int argc, char **argv) {
  char **end = std::find(argv, argv + argc, StringRef("--"));
  Flags flags;
  // Parsing has these two ignored, which the program would inherit.
  auto onPipe = std::signal(SIGPIPE, SIG_DFL),
       onFileSize = std::signal(SIGXFSZ, SIG_DFL);
  parseCommandLine(end - argv, argv, help);
  std::signal(SIGPIPE, onPipe);
  std::signal(SIGXFSZ, onFileSize);
  exitTool(run(flags, *end ? end + 1 : end));
}
