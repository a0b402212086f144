// Collects the profile of a process's kernels, by source line.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/ProfileReport.h"
#include "Reports/ProfileFormats.h"
#include "Reports/Report.h"

#include "hsaco/Target/ChipTraits.h"
#include "hsaco/Target/Error.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <cstdio>

using namespace llvm;
using namespace llvm::amdhsa;

namespace hsaco::emulator::hsa {

namespace {
/// A kernel whose counts are still by address.
struct Running {
  /// Keeps the code and its line tables after they are unloaded.
  std::shared_ptr<LoadedObject> object;
  std::unique_ptr<Profile> profile;
  size_t index;
  uint64_t entry;
};

struct Collected {
  std::mutex mutex;
  std::map<const Kernel *, Running> running;
  /// A dispatch whose code was unloaded under it may still count in these.
  std::vector<std::unique_ptr<Profile>> retired;
  /// In the order of their first launches.
  std::vector<KernelCosts> kernels;
  /// Whether there are counts that have not been reported.
  bool hasNews = true;
};
} // namespace

/// It outlives hsa_shut_down, so that a file covers the whole process.
static Collected &collected() {
  static Collected &all = *new Collected;
  return all;
}

static bool isDeviceOrPipe(const Twine &path) {
  bool isOther = false;
  return !sys::fs::is_other(path, isOther) && isOther;
}

Expected<std::optional<std::string>> parseProfileSetting(StringRef text) {
  if (text.empty() || text == "0")
    return std::nullopt;
  if (text == "1")
    return "";
  SmallVector<StringRef> pieces;
  text.split(pieces, "%p");
  SmallString<128> path(
      join(pieces, std::to_string(sys::Process::getProcessId())));
  std::error_code problem = sys::fs::make_absolute(path);
  if (!problem && sys::fs::is_directory(path))
    problem = std::make_error_code(std::errc::is_a_directory);
  if (!problem)
    problem = sys::fs::access(
        isDeviceOrPipe(path) ? path.str() : sys::path::parent_path(path),
        sys::fs::AccessMode::Write);
  if (problem)
    return makeError("cannot write the profile to '{0}': {1}", text,
                     problem.message());
  return path.str().str();
}

/// Moves the counts so far to their lines.
static void attribute(Collected &all, const Running &running) {
  KernelCosts &kernel = all.kernels[running.index];
  std::map<uint64_t, Cost> costs = running.profile->take();
  if (costs.empty())
    return;
  all.hasNews = true;
  const LoadedObject &object = *running.object;
  auto file = expectedToOptional(
      object::ELF64LEObjectFile::create(MemoryBufferRef(object.file, "")));
  auto ignore = [](Error error) { consumeError(std::move(error)); };
  std::unique_ptr<DWARFContext> dwarf =
      file ? DWARFContext::create(*file,
                                  DWARFContext::ProcessDebugRelocations::Ignore,
                                  nullptr, "", ignore, ignore)
           : nullptr;
  DILineInfoSpecifier wanted(
      DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
      DINameKind::None);
  KernelCosts::Line line;
  for (const auto &[pc, cost] : costs) {
    std::optional<DILineInfo> info =
        dwarf ? dwarf->getLineInfoForAddress(
                    {pc - object.bias, object::SectionedAddress::UndefSection},
                    wanted)
              : std::nullopt;
    // The optimiser gives merged instructions line 0, and the last line stands
    // in.
    if (!info || info->FileName == DILineInfo::BadString)
      line = {};
    else if (info->Line)
      line = {info->FileName, info->Line};
    if (kernel.file.empty() && pc >= running.entry)
      kernel.file = line.first;
    kernel.lines[line] += cost;
  }
}

/// The descriptor has the registers as the hardware allocates them.
static WaveLimit occupancyOf(const Launch &launch, const Chip &chip) {
  const Kernel &kernel = *launch.code.kernel;
  uint32_t rsrc1 = kernel.descriptor.compute_pgm_rsrc1;
  unsigned lanes = kernel.waveSize(),
           granule = lanes == 32 ? 8 : ChipTraits::of(chip)->wave64VgprGranule;
  uint64_t vgprBlocks =
      AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) +
      1;
  uint64_t sgprBlocks =
      AMDHSA_BITS_GET(rsrc1,
                      COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT) +
      1;
  WaveResources resources{lanes, vgprBlocks * granule, sgprBlocks * 8,
                          launch.dispatch.ldsBytes,
                          uint64_t(launch.wavesPerWorkgroup) * lanes};
  WaveLimit limit = limitWaves(chip, resources);
  // Where LDS is the limit, the compiler pads the register counts up to it.
  resources.vgprs = resources.sgprs = 0;
  WaveLimit byLds = limitWaves(chip, resources);
  return byLds.waves == limit.waves ? byLds : limit;
}

/// Lets go of code that has been unloaded.
static void retireUnloaded(Collected &all) {
  for (auto at = all.running.begin(); at != all.running.end();) {
    Running &running = at->second;
    if (!running.object->isUnloaded) {
      ++at;
      continue;
    }
    attribute(all, running);
    all.retired.push_back(std::move(running.profile));
    at = all.running.erase(at);
  }
}

Profile *profileFor(const Launch &launch, const Chip &chip) {
  Collected &all = collected();
  const Kernel &kernel = *launch.code.kernel;
  std::lock_guard lock(all.mutex);
  if (!all.running.count(&kernel)) {
    retireUnloaded(all);
    all.running[&kernel] = {
        launch.code.object, std::make_unique<Profile>(), all.kernels.size(),
        launch.dispatch.kernelObject +
            kernel.descriptor.kernel_code_entry_byte_offset};
    all.kernels.push_back(
        {demangle(kernel.metadata.name), kernel.metadata.name, "", &chip});
  }
  Running &running = all.running[&kernel];
  KernelCosts &costs = all.kernels[running.index];
  WaveLimit occupancy = occupancyOf(launch, chip);
  if (!costs.launches++ || occupancy.waves < costs.occupancy.waves)
    costs.occupancy = occupancy;
  return running.profile.get();
}

std::string takeProfileJson() {
  Collected &all = collected();
  std::lock_guard lock(all.mutex);
  for (const auto &[kernel, running] : all.running)
    attribute(all, running);
  retireUnloaded(all);
  std::vector<KernelCosts> news;
  for (KernelCosts &kernel : all.kernels) {
    if (kernel.launches)
      news.push_back(kernel);
    kernel.launches = 0;
    kernel.lines.clear();
  }
  std::string json;
  raw_string_ostream out(json);
  writeProfileJson(news, out);
  return json;
}

void reportProfile(StringRef path, bool isFinal) {
  Collected &all = collected();
  std::lock_guard lock(all.mutex);
  retireUnloaded(all);
  if (isFinal)
    for (const auto &[kernel, running] : all.running)
      attribute(all, running);
  if (!std::exchange(all.hasNews, false))
    return;

  if (path.empty()) {
    std::string text;
    raw_string_ostream out(text);
    for (KernelCosts &kernel : all.kernels) {
      if (kernel.lines.empty())
        continue;
      printProfile(kernel, out);
      kernel.launches = 0;
      kernel.lines.clear();
    }
    showProgress("");
    std::fputs(text.c_str(), stderr);
    return;
  }

  auto write = [&](raw_ostream &out) {
    (path.ends_with_insensitive(".json")
         ? writeProfileJson
         : writeCallgrindProfile)(all.kernels, out);
    return Error::success();
  };
  auto writeInPlace = [&]() -> Error {
    std::error_code problem;
    raw_fd_ostream out(path, problem);
    if (problem)
      return errorCodeToError(problem);
    cantFail(write(out));
    out.flush();
    problem = out.error();
    out.clear_error();
    return errorCodeToError(problem);
  };
  // A regular file is replaced whole, and a pipe or a terminal must not be.
  if (Error error =
          isDeviceOrPipe(path) ? writeInPlace() : writeToOutput(path, write))
    report({HSA_STATUS_ERROR, formatv("cannot write the profile to '{0}': {1}",
                                      path, toString(std::move(error)))});
}

} // namespace hsaco::emulator::hsa
