// Loads validated code objects through HSA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Module.h"
#include "Agent.h"
#include "ReadableMemory.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/BuryPointer.h"

#include <cstdio>

using namespace llvm;
using namespace hsaco;

/// One HSA executable for each object, since two may define the same symbol.
struct Module::Executable {
  Executable(const Agent &agent, StringRef bytes, CodeObject object)
      : agent(agent), bytes(bytes.begin(), bytes.end()),
        object(std::move(object)) {}
  ~Executable() {
    if (handle.handle)
      agent.hsa.hsa_executable_destroy(handle);
    if (reader.handle)
      agent.hsa.hsa_code_object_reader_destroy(reader);
  }
  Error load();
  Expected<uint64_t> findDescriptor(const Kernel &kernel) const;

  const Agent &agent;
  /// HSA reads these in place, and needs them aligned.
  std::vector<char> bytes;
  CodeObject object;
  hsa_code_object_reader_t reader{};
  hsa_executable_t handle{};
  std::vector<LoadedKernel> kernels;
};

Expected<uint64_t>
Module::Executable::findDescriptor(const Kernel &kernel) const {
  const HsaLibrary &hsa = agent.hsa;
  hsa_executable_symbol_t symbol;
  uint64_t address = 0;
  hsa_status_t status = hsa.hsa_executable_get_symbol_by_name(
      handle, kernel.symbol.c_str(), &agent.handle, &symbol);
  if (!status)
    status = hsa.hsa_executable_symbol_get_info(
        symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &address);
  if (Error error = hsa.check(status, "find symbol '" + kernel.symbol + "'"))
    return error;
  return address;
}

Error Module::Executable::load() {
  const HsaLibrary &hsa = agent.hsa;
  hsa_status_t status = hsa.hsa_code_object_reader_create_from_memory(
      bytes.data(), bytes.size(), &reader);
  if (!status)
    status = hsa.hsa_executable_create_alt(
        agent.profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr,
        &handle);
  if (!status)
    status = hsa.hsa_executable_load_agent_code_object(
        handle, agent.handle, reader, nullptr, nullptr);
  if (!status)
    status = hsa.hsa_executable_freeze(handle, nullptr);
  if (Error error = hsa.check(status, "load the code object (version " +
                                          Twine(object.version) + ", " +
                                          object.target.str() + ")"))
    return error;

  for (Kernel &kernel : object.kernels) {
    uint64_t descriptor = 0;
    if (!errorToBool(kernel.checkLaunchable()))
      if (Error error = findDescriptor(kernel).moveInto(descriptor))
        kernel.report(Problem::Severity::Unlaunchable,
                      toString(std::move(error)));
    kernels.push_back({&kernel, descriptor});
  }
  return Error::success();
}

static void printWarnings(ArrayRef<Problem> problems) {
  for (const Problem &problem : problems)
    if (problem.severity == Problem::Severity::Warning)
      std::fprintf(stderr, "warning: %s\n", problem.message.c_str());
}

Module::Module(Device &device) : device(device) {}
Module::~Module() = default;

Error Module::add(StringRef bytes) {
  Expected<CodeObject> object = CodeObject::read(bytes);
  if (!object)
    return object.takeError();
  if (Error error = object->checkLoadable())
    return error;
  printWarnings(object->problems);
  Executable &executable = *executables.emplace_back(
      std::make_unique<Executable>(device.agent(), bytes, std::move(*object)));
  if (Error error = executable.load())
    return error;
  for (const LoadedKernel &loaded : executable.kernels)
    if (Entry &entry = kernels[loaded.kernel->name]; !entry.loaded)
      entry.loaded = &loaded;
  return Error::success();
}

Error Module::runKernels(Kernel::Kind kind) {
  bool hasLaunched = false;
  for (const std::unique_ptr<Executable> &executable : executables) {
    for (const LoadedKernel &loaded : executable->kernels) {
      if (loaded.kernel->kind != kind)
        continue;
      if (Error error = loaded.kernel->checkLaunchable())
        return error;
      if (Error error = device.launch(loaded, LaunchShape(), LaunchArguments()))
        return error;
      hasLaunched = true;
    }
  }
  return hasLaunched ? device.synchronize() : Error::success();
}

/// Frees `module` if the device is idle. A dead queue may still refer to it.
static Error discard(Device &device, std::unique_ptr<Module> module,
                     Error error) {
  Error pending = device.synchronize();
  if (pending)
    BuryPointer(std::move(module));
  if (!error)
    return pending;
  consumeError(std::move(pending));
  return error;
}

Expected<std::unique_ptr<Module>>
Module::load(Device &device, const void *image, uint64_t size) {
  if (!image)
    return makeError("the image is a null pointer");
  if (!size)
    if (Error error = measureImageAt(image).moveInto(size))
      return error;

  std::unique_ptr<Module> module(new Module(device));
  if (Error error =
          forEachObjectFor(device.info().target,
                           StringRef(static_cast<const char *>(image), size),
                           [&](StringRef bytes) { return module->add(bytes); }))
    return error;
  if (Error error = module->runKernels(Kernel::Kind::Init))
    return discard(device, std::move(module), std::move(error));
  return module;
}

Error Module::unload(std::unique_ptr<Module> module) {
  Device &device = module->device;
  Error error = module->runKernels(Kernel::Kind::Fini);
  return discard(device, std::move(module), std::move(error));
}

Expected<const LoadedKernel &> Module::findKernel(StringRef name) {
  auto found = kernels.find(name);
  if (found == kernels.end())
    return unknownKernelError(name,
                              {kernels.keys().begin(), kernels.keys().end()});
  Entry &entry = found->second;
  if (Error error = entry.loaded->kernel->checkLaunchable())
    return error;
  if (!entry.hasWarned.exchange(true))
    printWarnings(entry.loaded->kernel->problems);
  return *entry.loaded;
}
