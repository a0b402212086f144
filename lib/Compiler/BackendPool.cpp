// The backends that a compiler keeps.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BackendPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace hsaco {

/// Enough for a sweep over levels and fast-math, and a bound on memory.
constexpr size_t mostBackends = 8;

BackendOptions backendOptionsOf(const CompileOptions &options,
                                OutputKind output) {
  return {options.optLevel,
          options.fastMath,
          options.testMode,
          output,
          options.link,
          options.deviceLibs,
          options.linker,
          options.dumpDir,
          options.avoidMiscompiles,
          options.llvmOptions,
          {options.daz, options.unsafeMath, options.finiteOnly,
           options.unsafeSqrt}};
}

const std::string &SharedBackend::fingerprint() const {
  std::call_once(isHashed, [&] { hash = backend->fingerprint(); });
  return hash;
}

static std::string keyOf(const BackendOptions &options) {
  std::string key;
  raw_string_ostream stream(key);
  stream << options.describe();
  auto addFile = [&](const std::string &path) {
    stream << '\0' << path << '\0';
    sys::fs::file_status status;
    if (!sys::fs::status(path, status))
      stream << status.getUniqueID().getFile() << ' ' << status.getSize() << ' '
             << status.getLastModificationTime().time_since_epoch().count();
  };
  for_each(options.linkFiles, addFile);
  addFile(options.linker);
  if (!options.deviceLibs.empty())
    for (const char *library : {"/ocml.bc", "/ockl.bc"})
      addFile(options.deviceLibs + library);
  stream << '\0' << options.dumpDir << '\0' << sys::fs::exists(options.dumpDir);
  return key;
}

Expected<std::shared_ptr<const SharedBackend>>
BackendPool::get(const BackendOptions &options) {
  std::string key = keyOf(options);
  std::lock_guard lock(mutex);
  auto found =
      find_if(kept, [&](const auto &entry) { return entry.first == key; });
  if (found != kept.end()) {
    kept.splice(kept.begin(), kept, found);
    return kept.front().second;
  }
  Expected<std::unique_ptr<Backend>> backend = Backend::create(options);
  if (!backend)
    return backend.takeError();
  if (kept.size() == mostBackends)
    kept.pop_back();
  return kept
      .emplace_front(key, std::make_shared<SharedBackend>(std::move(*backend)))
      .second;
}

} // namespace hsaco
