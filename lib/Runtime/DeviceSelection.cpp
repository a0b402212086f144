// Finds ROCr and the emulator, and lists their devices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DeviceSelection.h"
#include "hsaco/Runtime/Mgpu.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdio>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

using Agents = std::vector<Agent>;

static constexpr char hsaSoname[] = "libhsa-runtime64.so.1";

/// The folder of the program or shared library that holds this code.
static std::string ownFolder() {
  Dl_info info;
  link_map *binary = nullptr;
  dladdr1(hsaSoname, &info, reinterpret_cast<void **>(&binary),
          RTLD_DL_LINKMAP);
  bool isLibrary = binary && binary->l_name[0];
  SmallString<256> path;
  if (sys::fs::real_path(isLibrary ? binary->l_name : "/proc/self/exe", path))
    return ".";
  return sys::path::parent_path(path).str();
}

static Expected<std::string> findEmulator() {
  std::string folder = ownFolder();
  for (StringRef step : {"", "../lib"}) {
    SmallString<256> path(folder);
    sys::path::append(path, step, "hsaco-emulator", hsaSoname);
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    if (sys::fs::exists(path))
      return std::string(path);
  }
  return makeError("cannot find the emulator: there is no hsaco-emulator/{0} "
                   "in {1} or {1}/../lib",
                   hsaSoname, folder);
}

/// Any library may turn out to be the emulator, which reads these in hsa_init.
static Error exportEmulatorOptions(const DeviceOptions &options) {
  auto exportVariable = [](const char *name, const std::string &value) {
    // Other threads may be reading the environment, so change little.
    if (value != StringRef(std::getenv(name)))
      value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
  };
  std::string chip;
  if (!options.emulatedChip.empty()) {
    Expected<TargetId> target = TargetId::parse(options.emulatedChip);
    if (!target)
      return target.takeError();
    chip = target->str();
  }
  exportVariable("HSACO_EMULATOR_CHIP", chip);
  exportVariable("HSACO_EMULATOR_CHECK", options.check ? "1" : "");
  exportVariable("HSACO_EMULATOR_STATS", options.stats ? "1" : "");
  exportVariable(
      "HSACO_EMULATOR_TIMEOUT",
      options.timeoutSeconds > 0 ? std::to_string(options.timeoutSeconds) : "");
  return Error::success();
}

static Expected<Agents> openLibrary(const std::string &name) {
  Expected<HsaLibrary> hsa = HsaLibrary::open(name);
  if (!hsa)
    return hsa.takeError();
  Expected<Agents> agents = Agent::findAll(*hsa);
  std::optional<std::string> emulator = expectedToOptional(findEmulator());
  if (agents && emulator && sys::fs::equivalent(*emulator, hsa->path))
    for (Agent &agent : *agents)
      agent.info.isEmulator = true;
  return agents;
}

static Expected<Agents> openEmulator() {
  Expected<std::string> path = findEmulator();
  if (!path)
    return path.takeError();
  Expected<Agents> agents = openLibrary(*path);
  if (!agents)
    return makeError("cannot start the emulator: {0}",
                     toString(agents.takeError()));
  return agents;
}

/// What is wrong with the GPU driver's device file, as the end of a sentence.
static StringRef driverHint() {
  if (access("/dev/kfd", R_OK | W_OK) == 0)
    return "";
  return errno == ENOENT
             ? "; there is no /dev/kfd"
             : "; no permission for /dev/kfd: join the render group";
}

static Expected<Agents> openRocr() {
  auto libraryUnder = [](StringRef root) {
    return (root + "/lib/" + hsaSoname).str();
  };
  std::string name = hsaSoname;
  StringRef root = std::getenv("ROCM_PATH");
  if (!root.empty() && sys::fs::exists(libraryUnder(root)))
    name = libraryUnder(root);
  else if (!dlopen(hsaSoname, RTLD_LAZY | RTLD_LOCAL))
    name = libraryUnder("/opt/rocm");
  if (name != hsaSoname && !sys::fs::exists(name))
    return makeError("ROCr's {0} is not installed{1}", hsaSoname, driverHint());
  Expected<Agents> agents = openLibrary(name);
  if (!agents)
    return makeError("{0}{1}", toString(agents.takeError()), driverHint());
  return agents;
}

namespace {
struct Selection {
  Agents agents;
  /// Set if a GPU was looked for in vain.
  std::string whyNoGpu;
};
} // namespace

static Expected<Selection> select(const DeviceOptions &options) {
  if (Error error = exportEmulatorOptions(options))
    return error;
  Selection selection;
  if (!options.hsaLibrary.empty()) {
    if (Error error =
            openLibrary(options.hsaLibrary).moveInto(selection.agents))
      return makeError("cannot use the HSA library '{0}': {1}",
                       options.hsaLibrary, toString(std::move(error)));
    return selection;
  }
  if (options.choice != DeviceChoice::Emulator) {
    Error error = openRocr().moveInto(selection.agents);
    if (!error)
      return selection;
    selection.whyNoGpu = toString(std::move(error));
    if (options.choice == DeviceChoice::Gpu)
      return makeError("no AMD GPU: {0}", selection.whyNoGpu);
  }
  if (Error error = openEmulator().moveInto(selection.agents))
    return error;
  return selection;
}

Expected<Agent> hsaco::selectAgent(const DeviceOptions &options) {
  Expected<Selection> selection = select(options);
  if (!selection)
    return selection.takeError();
  Agent &agent = selection->agents.front();
  if (!selection->whyNoGpu.empty())
    std::fprintf(stderr,
                 "note: no AMD GPU found, so this runs on the %s emulator\n",
                 agent.info.target.chip->name.str().c_str());
  return std::move(agent);
}

Error hsaco::listDevices(const DeviceOptions &options, raw_ostream &out) {
  Expected<Selection> selection = select(options);
  if (!selection)
    return selection.takeError();
  for (auto [index, agent] : enumerate(selection->agents))
    out << formatv("device {0}: {1}{2}\n  target: {3}\n", index,
                   agent.info.name, index ? "" : " (selected)",
                   agent.info.target.str());
  const DeviceInfo &selected = selection->agents.front().info;
  out << "HSA library: " << selected.hsaLibrary << "\n";
  if (selected.isEmulator)
    out << "no GPU is used: "
        << (selection->whyNoGpu.empty() ? "the emulator was asked for"
                                        : selection->whyNoGpu)
        << "\n";
  return Error::success();
}
