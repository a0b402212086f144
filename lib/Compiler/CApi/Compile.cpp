// The C API for compiling and inspecting.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Call.h"

#include "hsaco/CodeObject/Image.h"
#include "hsaco/CodeObject/Listing.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace hsaco;

int hsaco_result_succeeded(const hsaco_result *result) {
  return result && result->succeeded;
}

const void *hsaco_result_bytes(const hsaco_result *result, size_t *size) {
  if (size)
    *size = result ? result->bytes.size() : 0;
  return result ? result->bytes.c_str() : "";
}

const hsaco_diagnostic *hsaco_result_diagnostic(const hsaco_result *result,
                                                size_t index) {
  return result && index < result->diagnostics.size()
             ? &result->diagnostics[index]
             : nullptr;
}

void hsaco_result_free(hsaco_result *result) { delete result; }

hsaco_compiler *hsaco_compiler_create(unsigned threads) {
  auto *compiler = new hsaco_compiler;
  if (hardware_concurrency(threads).compute_thread_count() > 1)
    compiler->threads =
        std::make_unique<DefaultThreadPool>(hardware_concurrency(threads));
  return compiler;
}

void hsaco_compiler_destroy(hsaco_compiler *compiler) { delete compiler; }

/// A loaded image has one kernel of each name.
static Error checkKernelNames(ArrayRef<CompiledModule> modules) {
  StringMap<StringRef> homes;
  for (const CompiledModule &module : modules) {
    Expected<CodeObject> object =
        CodeObject::readMetadata(module.objects.front().bytes);
    if (!object)
      return object.takeError();
    for (const Kernel &kernel : object->kernels)
      if (auto [home, isNew] = homes.try_emplace(kernel.name, module.name);
          !isNew && kernel.kind == Kernel::Kind::Normal)
        return makeError(
            "the modules '{0}' and '{1}' both have a kernel '{2}'; "
            "choose one with the option 'module'",
            home->second, module.name, kernel.name);
  }
  return Error::success();
}

static Expected<std::string> combine(ArrayRef<CompiledModule> modules,
                                     OutputKind output) {
  if (modules.empty())
    return makeError(
        "the source has no gpu.module or gpu.launch for an AMD GPU");
  if (modules.size() == 1 && modules.front().objects.size() == 1)
    return modules.front().objects.front().bytes;
  if (output == OutputKind::Bitcode)
    return makeError("bitcode is of one module and one chip; choose them");
  if (output == OutputKind::Hsaco)
    if (Error error = checkKernelNames(modules))
      return error;
  std::string all;
  for (const CompiledModule &module : modules) {
    SmallVector<BundledObject> objects;
    for (const CompiledObject &object : module.objects)
      objects.push_back({object.target.id(), object.bytes});
    if (output == OutputKind::Hsaco)
      all += writeBundle(objects);
    else
      for (const BundledObject &text : objects)
        all += text.bytes;
  }
  return all;
}

hsaco_result *hsaco_compile(hsaco_compiler *compiler,
                            const hsaco_source *source) {
  return Call::run(compiler, source, [](Call &call) -> Expected<std::string> {
    if (call.kind) {
      FailureOr<CompiledModule> module = call.compiler.compile(
          call.file(), *call.kind, call.context, call.options, call.output);
      return failed(module) ? createStringError("")
                            : combine(*module, call.output);
    }
    mlir::OwningOpRef<mlir::ModuleOp> program = call.parse();
    if (!program)
      return createStringError("");
    FailureOr<std::vector<CompiledModule>> modules =
        call.compiler.compile(*program, call.options, call.output);
    return failed(modules) ? createStringError("")
                           : combine(*modules, call.output);
  });
}

static Expected<std::string> listAsJson(StringRef image) {
  std::string json;
  raw_string_ostream stream(json);
  std::unique_ptr<Listing> listing = makeJsonListing(stream);
  uint64_t bundleIndex = 0;
  if (Error error =
          forEachBundle(image, [&](ArrayRef<BundleEntry> entries) -> Error {
            for (const BundleEntry &entry : entries) {
              Expected<InspectedObject> object =
                  InspectedObject::read(entry, bundleIndex);
              if (!object)
                return object.takeError();
              listing->add(*object);
            }
            ++bundleIndex;
            return Error::success();
          }))
    return error;
  listing.reset();
  return json;
}

hsaco_result *hsaco_inspect(const void *image, size_t size) {
  return (new hsaco_result)
      ->finish(
          listAsJson({static_cast<const char *>(image), image ? size : 0}));
}
