// Sets up what compilations share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BuildIdentity.h"
#include "Compilation.h"
#include "Linker.h"

#include "hsaco/Backend/Cache.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace hsaco;

std::string BackendOptions::describe() const {
  return formatv("{0} {1} {2} {3} {4} {5} {6} {7} {8} {9}", optLevel, fastMath,
                 testMode, int(output), avoidMiscompiles, floatModes.daz,
                 floatModes.unsafeMath, floatModes.finiteOnly,
                 floatModes.unsafeSqrt, join(llvmOptions, StringRef("", 1)));
}

Backend::Backend(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
Backend::~Backend() = default;

Expected<std::unique_ptr<Backend>> Backend::create(BackendOptions given) {
  if (given.optLevel > 3)
    return makeError("opt-level is {0}; use 0, 1, 2 or 3", given.optLevel);
  auto impl = std::make_unique<Impl>(std::move(given));
  const BackendOptions &options = impl->options;

  Error errors =
      UserLibrary::load(options.linkFiles).moveInto(impl->userLibrary);
  auto collect = [&](Error error) {
    errors = joinErrors(std::move(errors), std::move(error));
  };
  if (!options.testMode)
    collect(DeviceLibLinker::create(options).moveInto(impl->deviceLibs));
  if (!options.testMode && options.output == OutputKind::Hsaco)
    collect(findLinker(options.linker).moveInto(impl->linker));
  if (!options.dumpDir.empty())
    if (std::error_code error = sys::fs::create_directories(options.dumpDir))
      collect(makeError("cannot make the dump folder '{0}': {1}",
                        options.dumpDir, error.message()));
  if (errors)
    return errors;
  return std::unique_ptr<Backend>(new Backend(std::move(impl)));
}

BackendResult Backend::compile(const BackendJob &job,
                               const hsaco::Target &target) const {
  return compileJob(*impl, job, target, /*assembly=*/std::nullopt);
}

BackendResult Backend::assemble(MemoryBufferRef text, const BackendJob &job,
                                const hsaco::Target &target) const {
  return compileJob(*impl, job, target, text);
}

std::string Backend::fingerprint() const {
  std::string settings = impl->options.describe();
  std::string build = buildIdentity(), linker = fileIdentity(impl->linker);
  SmallVector<StringRef> parts{settings, build, linker,
                               impl->userLibrary.contents()};
  if (impl->deviceLibs)
    for (const std::unique_ptr<MemoryBuffer> &file : impl->deviceLibs->files())
      parts.push_back(file->getBuffer());
  return Cache::makeKey(parts);
}
