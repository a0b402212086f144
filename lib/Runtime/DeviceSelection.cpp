// Finds ROCr and the emulator, and says why a GPU cannot be used.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DeviceSelection.h"
#include "OwnLibraries.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

Expected<std::vector<TargetId>> hsaco::parseChipList(StringRef list) {
  std::vector<TargetId> targets;
  if (list.empty())
    return targets;
  for (StringRef name : split(list, ',')) {
    Expected<TargetId> target = TargetId::parse(name);
    if (!target)
      return target.takeError();
    targets.push_back(*target);
  }
  return targets;
}

static std::vector<std::string> emulatorSettings(const DeviceOptions &options) {
  std::vector<std::string> settings = {
      "HSACO_EMULATOR_CHIP=" + options.emulatedChip,
      formatv("HSACO_EMULATOR_CHECK={0}", int(options.check)),
      formatv("HSACO_EMULATOR_STATS={0}", int(options.stats)),
      formatv("HSACO_EMULATOR_TIMEOUT={0:e9}", options.timeoutSeconds)};
  for (const auto &[name, value] : options.emulatorSettings)
    settings.push_back(name + "=" + value);
  return settings;
}

static uint64_t readHex(const Twine &path) {
  auto file = MemoryBuffer::getFileAsStream(path);
  uint64_t value = 0;
  return file && to_integer((*file)->getBuffer().trim(), value) ? value : 0;
}

bool hsaco::listsAmdGpu(StringRef pciFolder) {
  constexpr uint64_t amd = 0x1002, display = 0x03, accelerator = 0x12;
  std::error_code error;
  for (sys::fs::directory_iterator entry(pciFolder, error), end;
       entry != end && !error; entry.increment(error))
    if (readHex(entry->path() + "/vendor") == amd &&
        is_contained({display, accelerator},
                     readHex(entry->path() + "/class") >> 16))
      return true;
  return false;
}

/// What is wrong with the GPU driver's device file, if anything.
static StringRef driverProblem() {
  if (access("/dev/kfd", R_OK | W_OK) == 0)
    return "";
  return errno == ENOENT ? "there is no /dev/kfd"
                         : "no permission for /dev/kfd: join the render group";
}

/// The HSA libraries in this process, under any file name that ships.
static std::vector<std::string> loadedLibraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *data) {
        if (sys::path::filename(info->dlpi_name)
                .starts_with("libhsa-runtime64"))
          static_cast<decltype(paths) *>(data)->push_back(info->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

static std::vector<std::string> loaderFolders() {
  std::vector<std::string> folders;
  void *program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes;
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) == 0) {
    std::vector<Dl_serinfo> info(sizes.dls_size / sizeof(sizes) + 1, sizes);
    if (dlinfo(program, RTLD_DI_SERINFO, info.data()) == 0)
      for (const Dl_serpath &path :
           ArrayRef(+info[0].dls_serpath, sizes.dls_cnt))
        folders.emplace_back(path.dls_name);
  }
  dlclose(program);
  return folders;
}

/// Where ROCr may be, best first.
static std::vector<std::string> rocrCandidates() {
  std::vector<std::string> candidates;
  auto addFolder = [&](const std::string &folder) {
    if (std::string path = folder + "/" + hsaSoname; sys::fs::exists(path))
      candidates.push_back(std::move(path));
  };
  if (StringRef root = std::getenv("ROCM_PATH"); !root.empty())
    addFolder(root.str() + "/lib");
  // The name alone finds a library of that name that is loaded before any file.
  candidates.emplace_back(hsaSoname);
  for_each(loaderFolders(), addFolder);
  addFolder("/opt/rocm/lib");

  std::vector<std::string> versions;
  std::error_code error;
  for (sys::fs::directory_iterator entry("/opt", error), end;
       entry != end && !error; entry.increment(error))
    if (StringRef(entry->path()).starts_with("/opt/rocm-"))
      versions.push_back(entry->path() + "/lib");
  sort(versions,
       [](StringRef a, StringRef b) { return a.compare_numeric(b) > 0; });
  for_each(versions, addFolder);
  return candidates;
}

namespace {
class Selector {
public:
  explicit Selector(const DeviceOptions &options)
      : options(options), settings(emulatorSettings(options)) {}
  Expected<Selection> run();

private:
  Error open(const std::string &name);
  Error start(const HsaLibrary &hsa);
  bool tryLibrary(const std::string &name, bool onlyEmulator);
  bool findGpu();
  Error openEmulator();

  const DeviceOptions &options;
  const std::vector<std::string> settings;
  Selection selection;
  SmallPtrSet<void *, 4> tried;
  std::vector<std::string> problems;
};
} // namespace

/// The libraries that only this runtime brought into the process. They stay
/// loaded, and must not decide the next choice.
static StringSet<> &ownLibraries() {
  static auto *paths = new StringSet<>;
  return *paths;
}

static std::vector<std::string> othersLibraries() {
  std::vector<std::string> paths = loadedLibraries();
  erase_if(paths, [](StringRef path) { return ownLibraries().contains(path); });
  return paths;
}

static Expected<HsaLibrary> load(const std::string &name) {
  std::vector<std::string> before = loadedLibraries();
  Expected<HsaLibrary> hsa = HsaLibrary::load(name);
  for (const std::string &path : loadedLibraries())
    if (!is_contained(before, path))
      ownLibraries().insert(path);
  return hsa;
}

Error Selector::start(const HsaLibrary &hsa) {
  if (Error error = hsa.start(settings))
    return error;
  Expected<Agent::List> found = Agent::findAll(hsa);
  if (found && !found->usable.empty()) {
    selection.agents = std::move(found->usable);
    return Error::success();
  }
  // Linux gives a process one GPU address space, which the next library needs.
  hsa.hsa_shut_down();
  if (!found)
    return found.takeError();
  if (found->refusal.empty())
    return makeError("{0} reports no GPU", hsa.path);
  selection.hasUnusableGpu = true;
  return makeError("{0} reports no GPU that can be used ({1})", hsa.path,
                   found->refusal);
}

Error Selector::open(const std::string &name) {
  Expected<HsaLibrary> hsa = load(name);
  return hsa ? start(*hsa) : hsa.takeError();
}

bool Selector::tryLibrary(const std::string &name, bool onlyEmulator) {
  bool wasOwn = false;
  if (void *loaded = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
    link_map *library = nullptr;
    wasOwn = dlinfo(loaded, RTLD_DI_LINKMAP, &library) == 0 &&
             ownLibraries().contains(library->l_name);
    dlclose(loaded);
  }
  Expected<HsaLibrary> hsa = load(name);
  if (!hsa) {
    std::string problem = toString(hsa.takeError());
    if (!StringRef(problem).starts_with(hsaSoname))
      problems.push_back(std::move(problem));
    return false;
  }
  bool isEarlierFallback = wasOwn && name == hsaSoname && hsa->isEmulator();
  if (isEarlierFallback || (onlyEmulator && !hsa->isEmulator()) ||
      !tried.insert(hsa->handle).second) {
    hsa->unload();
    return false;
  }
  Error error = start(*hsa);
  if (!error)
    return true;
  problems.push_back(toString(std::move(error)));
  return false;
}

bool Selector::findGpu() {
  std::vector<std::string> names = othersLibraries();
  append_range(names, rocrCandidates());
  for (const std::string &name : names)
    if (tryLibrary(name, /*onlyEmulator=*/false))
      return true;
  if (problems.empty())
    problems.push_back(formatv("ROCr's {0} is not installed", hsaSoname));
  if (StringRef problem = driverProblem(); !problem.empty())
    problems.push_back(problem.str());
  selection.whyNoGpu = join(problems, "; ");
  selection.hasUnusableGpu |=
      sys::fs::exists("/dev/kfd") || listsAmdGpu("/sys/bus/pci/devices");
  return false;
}

Error Selector::openEmulator() {
  for (const std::string &name : othersLibraries())
    if (tryLibrary(name, /*onlyEmulator=*/true))
      return Error::success();
  Expected<std::string> path =
      findOwnLibrary("the emulator", Twine("hsaco-emulator/") + hsaSoname);
  if (!path)
    return path.takeError();
  if (Error error = open(*path))
    return makeError("cannot start the emulator: {0}",
                     toString(std::move(error)));
  return Error::success();
}

Expected<Selection> Selector::run() {
  selection.choice = options.choice;
  selection.emulatedChip = options.emulatedChip;
  if (Error error = parseChipList(options.emulatedChip).takeError())
    return error;
  if (!options.hsaLibrary.empty()) {
    if (Error error = open(options.hsaLibrary))
      return makeError("cannot use the HSA library '{0}': {1}",
                       options.hsaLibrary, toString(std::move(error)));
    return selection;
  }
  if (options.choice != DeviceChoice::Emulator && findGpu())
    return selection;
  if (options.choice == DeviceChoice::Gpu)
    return makeError("{0}: {1}",
                     selection.hasUnusableGpu ? "the AMD GPU cannot be used"
                                              : "no AMD GPU",
                     selection.whyNoGpu);
  if (Error error = openEmulator())
    return error;
  return selection;
}

Expected<Selection> hsaco::selectAgents(const DeviceOptions &options) {
  return Selector(options).run();
}
