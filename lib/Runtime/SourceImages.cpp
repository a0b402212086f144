// Compiles the images that hold LLVM IR or assembly, as they are loaded.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OwnLibraries.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/CodeObject/Source.h"
#include "hsaco/Runtime/Module.h"
#include "hsaco/Target/Error.h"
#include "hsaco/hsaco_compiler.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

#include <dlfcn.h>

using namespace llvm;
using namespace hsaco;

/// The most that the objects which are kept in memory may add up to.
constexpr size_t mostKeptBytes = 256 << 20;

namespace {
/// libhsaco_compiler.so, which is large, and so opened for the first source.
class SourceCompiler {
public:
  Expected<std::string> findOrCompile(StringRef source, const TargetId &device);

private:
  Error open();
  Expected<std::string> compile(StringRef source, const TargetId &device);
  template <typename Function>
  Function *find(const char *name) const {
    return reinterpret_cast<Function *>(dlsym(library, name));
  }

  std::mutex mutex;
  void *library = nullptr;
  hsaco_compiler *compiler = nullptr;
  StringMap<std::string> objects;
  size_t keptBytes = 0;
};
} // namespace

#define HSACO_FROM_LIBRARY(name) find<decltype(name)>(#name)

Error SourceCompiler::open() {
  Expected<std::string> path =
      findOwnLibrary("the compiler", "libhsaco_compiler.so");
  if (!path)
    return path.takeError();
  library = dlopen(path->c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    return makeError("cannot open the compiler: {0}", dlerror());
  // Threads of its own would be missing in a forked child.
  compiler = HSACO_FROM_LIBRARY(hsaco_compiler_create)(/*threads=*/1);
  return Error::success();
}

Expected<std::string> SourceCompiler::compile(StringRef bytes,
                                              const TargetId &device) {
  if (Error error = compiler ? Error::success() : open())
    return error;
  std::string chip = "chip=" + device.str();
  const char *options[] = {chip.c_str(), nullptr};
  hsaco_source source{bytes.data(), bytes.size(), "image", options};
  hsaco_result *result = HSACO_FROM_LIBRARY(hsaco_compile)(compiler, &source);
  scope_exit release([&] { HSACO_FROM_LIBRARY(hsaco_result_free)(result); });
  if (HSACO_FROM_LIBRARY(hsaco_result_succeeded)(result)) {
    size_t size = 0;
    const void *object = HSACO_FROM_LIBRARY(hsaco_result_bytes)(result, &size);
    return std::string(static_cast<const char *>(object), size);
  }
  std::string text;
  for (size_t i = 0; const hsaco_diagnostic *diagnostic =
                         HSACO_FROM_LIBRARY(hsaco_result_diagnostic)(result, i);
       ++i)
    text += diagnostic->text;
  return makeError("cannot compile the image for {0}:\n{1}", device.str(),
                   StringRef(text).rtrim());
}

Expected<std::string> SourceCompiler::findOrCompile(StringRef source,
                                                    const TargetId &device) {
  std::string key =
      device.str() + toHex(BLAKE3::hash(arrayRefFromStringRef(source)));
  std::lock_guard lock(mutex);
  if (auto found = objects.find(key); found != objects.end())
    return found->second;
  Expected<std::string> object = compile(source, device);
  if (!object)
    return object;
  if ((keptBytes += object->size()) > mostKeptBytes) {
    objects.clear();
    keptBytes = object->size();
  }
  return objects[key] = *object;
}

Error hsaco::forEachLoadableObject(const TargetId &device, StringRef image,
                                   function_ref<Error(StringRef)> visit) {
  static auto *compiler = new SourceCompiler;
  auto visitCompiled = [&](StringRef bytes) {
    std::optional<SourceKind> kind = identifySource(bytes);
    if (!kind)
      return visit(bytes);
    Expected<std::string> object = compiler->findOrCompile(
        kind == SourceKind::Bitcode ? bytes : bytes.rtrim('\0'), device);
    return object ? visit(*object) : object.takeError();
  };
  return forEachObjectFor(device, image, visitCompiled, /*withSources=*/true);
}
