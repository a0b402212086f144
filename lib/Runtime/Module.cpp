// Loads validated code objects through HSA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Module.h"
#include "DeviceState.h"
#include "ReadableMemory.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Target/Error.h"

#include <cstdio>

using namespace llvm;
using namespace hsaco;

/// One HSA executable for each object, since two may define the same symbol.
struct Module::Executable {
  Executable(const Agent &agent, StringRef bytes, CodeObject object)
      : agent(agent), bytes(bytes.begin(), bytes.end()),
        object(std::move(object)) {}
  void destroy() {
    if (handle.handle)
      agent.hsa.hsa_executable_destroy(std::exchange(handle, {}));
    if (reader.handle)
      agent.hsa.hsa_code_object_reader_destroy(std::exchange(reader, {}));
  }
  hsa_status_t create();
  Error load(const Device &device);
  Expected<uint64_t> findDescriptor(const Kernel &kernel) const;

  const Agent &agent;
  /// HSA reads these in place, and needs them aligned.
  std::vector<char> bytes;
  CodeObject object;
  hsa_code_object_reader_t reader{};
  hsa_executable_t handle{};
  std::vector<KernelSignature> signatures;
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

hsa_status_t Module::Executable::create() {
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
  return status;
}

Error Module::Executable::load(const Device &device) {
  if (object.target.chip->isGeneric() && !agent.runsGenericCode)
    return makeError("the code is built for {0}, and {1} loads no generic code "
                     "on this GPU; compile for {2}, or install a newer ROCm",
                     object.target.str(), agent.hsa.path,
                     agent.info.target.chip->name);
  if (Error error = agent.hsa.call([&] { return create(); },
                                   "load the code object (version " +
                                       Twine(object.version) + ", " +
                                       object.target.str() + ")"))
    return error;

  // Without signatures, a kernel can still be launched by its metadata.
  if (!object.signatures.empty())
    if (auto decoded = expectedToOptional(decodeSignatures(object.signatures)))
      signatures = std::move(*decoded);
  StringMap<const KernelSignature *> signatureOf;
  for (const KernelSignature &signature : signatures)
    signatureOf[signature.name] = &signature;

  for (Kernel &kernel : object.kernels) {
    uint64_t descriptor = 0;
    if (!errorToBool(kernel.checkLaunchable()))
      if (Error error = findDescriptor(kernel).moveInto(descriptor))
        kernel.report(Problem::Severity::Unlaunchable,
                      toString(std::move(error)));
    const KernelSignature *signature = signatureOf.lookup(kernel.name);
    if (signature &&
        sum_of(map_range(signature->arguments, kernelArgumentCount)) !=
            kernel.kernargs.explicitArguments.size())
      signature = nullptr;
    kernels.push_back({&kernel, descriptor, &device, signature});
  }
  return Error::success();
}

static void printWarnings(ArrayRef<Problem> problems) {
  for (const Problem &problem : problems)
    if (problem.severity == Problem::Severity::Warning)
      std::fprintf(stderr, "warning: %s\n", problem.message.c_str());
}

Module::Module(Device &owner) : device(owner.shared_from_this()) {
  std::lock_guard guard(device->modulesMutex);
  device->modules.insert(this);
}

Module::~Module() {
  if (device->isForked())
    return;
  std::lock_guard guard(device->modulesMutex);
  device->modules.erase(this);
  destroyExecutables();
}

void Module::destroyExecutables() {
  for (const std::unique_ptr<Executable> &executable : executables)
    executable->destroy();
}

Error Module::add(StringRef bytes) {
  Expected<CodeObject> object = CodeObject::read(bytes);
  if (!object)
    return object.takeError();
  if (Error error = object->checkLoadable())
    return error;
  printWarnings(object->problems);
  Executable &executable =
      *executables.emplace_back(std::make_unique<Executable>(
          device->state.agent, bytes, std::move(*object)));
  if (Error error = executable.load(*device))
    return error;
  for (const LoadedKernel &loaded : executable.kernels) {
    Entry &entry = kernels[loaded.kernel->name];
    if (entry.loaded)
      continue;
    entry.loaded = &loaded;
    if (loaded.kernel->kind == Kernel::Kind::Normal)
      names.push_back(loaded.kernel->name);
  }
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
      if (Error error =
              device->launch(loaded, LaunchShape(), LaunchArguments()))
        return error;
      hasLaunched = true;
    }
  }
  return hasLaunched ? device->synchronize() : Error::success();
}

/// Frees `module` once the device is idle, as it is after a failure too.
static Error discard(Device &device, std::unique_ptr<Module> module,
                     Error error) {
  Error pending = device.synchronize();
  module.reset();
  if (!error)
    return pending;
  consumeError(std::move(pending));
  return error;
}

Expected<std::unique_ptr<Module>>
Module::load(Device &device, const void *image, uint64_t size) {
  if (Error error = device.checkOpen())
    return error;
  if (!image)
    return makeError("the image is a null pointer");
  if (!size)
    if (Error error = measureImageAt(image).moveInto(size))
      return error;

  std::unique_ptr<Module> module(new Module(device));
  if (Error error = forEachLoadableObject(
          device.info().target,
          StringRef(static_cast<const char *>(image), size),
          [&](StringRef bytes) { return module->add(bytes); }))
    return error;
  if (Error error = module->runKernels(Kernel::Kind::Init))
    return discard(device, std::move(module), std::move(error));
  return module;
}

Error Module::unload(std::unique_ptr<Module> module) {
  std::shared_ptr<Device> device = module->device;
  if (device->openCount == 0)
    return Error::success();
  Error error = module->runKernels(Kernel::Kind::Fini);
  return discard(*device, std::move(module), std::move(error));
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
