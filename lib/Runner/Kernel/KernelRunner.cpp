// From flags to one launch and its results.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runner/KernelRunner.h"
#include "Binding.h"
#include "Npy.h"
#include "hsaco/Backend/Files.h"
#include "hsaco/Backend/LlvmInput.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/Runtime/Module.h"
#include "hsaco/Target/ChipTraits.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"

#include <set>

using namespace llvm;
using namespace hsaco;

namespace {
/// The code object that holds the kernel to run.
struct ChosenKernel {
  std::string bytes;
  Kernel kernel;
  std::optional<KernelSignature> signature;
};

/// A `--print`, or with a path a `--save`.
struct Output {
  size_t index;
  std::string path;
};
} // namespace

bool hsaco::isCodeObjectFile(StringRef contents) { return isImage(contents); }

static Expected<std::optional<TargetId>>
statedTarget(const BundleEntry &entry) {
  Expected<std::optional<TargetId>> target = targetOfEntry(entry);
  if (!target || *target)
    return target;
  // The compiler will report the errors.
  std::vector<BackendDiagnostic> errors;
  std::optional<StatedTarget> stated =
      readStatedTarget({entry.bytes, ""}, *identifySource(entry.bytes), errors);
  if (!stated || stated->chip.empty())
    return std::nullopt;
  return TargetId::parse(stated->chip);
}

Expected<std::string> hsaco::chooseEmulatedChip(StringRef image) {
  std::vector<TargetId> targets;
  std::string refusal;
  auto collect = [&](ArrayRef<BundleEntry> entries) {
    for (const BundleEntry &entry : entries) {
      std::optional<TargetId> target;
      if (Error error = statedTarget(entry).moveInto(target))
        refusal = toString(std::move(error));
      else if (target && !is_contained(targets, *target))
        targets.push_back(*target);
    }
    return Error::success();
  };
  if (isImage(image) || identifySource(image))
    if (Error error = forEachBundle(image, collect, /*withSources=*/true))
      return error;
  if (targets.empty() && !refusal.empty())
    return makeError("{0}", refusal);

  for (const ChipTraits &emulated : ChipTraits::all()) {
    const Chip &chip = *emulated.chip;
    for (TargetId target : targets) {
      if (target.chip != &chip && target.chip->name != chip.generic)
        continue;
      target.chip = &chip;
      return target.str();
    }
  }
  return targets.empty() ? "" : targets.front().str();
}

static std::optional<KernelSignature> findSignature(const CodeObject &object,
                                                    const Kernel &kernel) {
  Expected<std::vector<KernelSignature>> signatures =
      decodeSignatures(object.signatures);
  if (!signatures) {
    errs() << "warning: " << toString(signatures.takeError())
           << "; give one --arg for each argument that hsaco-inspect lists\n";
    return std::nullopt;
  }
  for (KernelSignature &signature : *signatures)
    if (signature.name == kernel.name && describes(signature, kernel))
      return std::move(signature);
  return std::nullopt;
}

/// Whether the C++ kernel `mangled` is called `name` in its source, with or
/// without its template arguments and parameters.
static bool isCalled(StringRef mangled, StringRef name) {
  std::string declaration = demangleKernelName(mangled);
  StringRef rest = declaration;
  rest.consume_front("void ");
  return rest.consume_front(name) &&
         (rest.empty() || rest.front() == '(' || rest.front() == '<');
}

/// The kernel of exactly that name, or else the only one that `name` can mean.
/// An empty name can mean any.
static Expected<ChosenKernel>
chooseKernel(StringRef image, const TargetId &device, StringRef name) {
  std::optional<ChosenKernel> chosen;
  std::set<std::string> names, meant;
  auto isExact = [&] { return chosen && chosen->kernel.name == name; };
  auto search = [&](StringRef bytes) -> Error {
    if (isExact())
      return Error::success();
    Expected<CodeObject> object = CodeObject::read(bytes);
    if (!object)
      return object.takeError();
    for (const Kernel &kernel : object->kernels) {
      if (kernel.kind != Kernel::Kind::Normal || isExact())
        continue;
      names.insert(kernel.name);
      if (kernel.name != name && !name.empty() && !isCalled(kernel.name, name))
        continue;
      meant.insert(kernel.name);
      if (!chosen || kernel.name == name)
        chosen = {bytes.str(), kernel, findSignature(*object, kernel)};
    }
    return Error::success();
  };
  if (Error error = forEachLoadableObject(device, image, search))
    return error;
  if (isExact() || meant.size() == 1)
    return std::move(*chosen);
  if (!name.empty() && meant.empty())
    return unknownKernelError(name, {names.begin(), names.end()});
  return makeError("choose one kernel with --kernel=NAME; {0}",
                   listKernelNames({meant.begin(), meant.end()}));
}

static Error parseSizes(StringRef flag, StringRef text,
                        std::array<int64_t, 3> &sizes) {
  if (text.empty())
    return Error::success();
  SmallVector<StringRef> parts;
  text.split(parts, ',');
  sizes = {1, 1, 1};
  for (auto [axis, part] : enumerate(parts))
    if (axis >= sizes.size() || !to_integer(part.trim(), sizes[axis], 10) ||
        sizes[axis] < 1)
      return makeError(
          "--{0}={1} is not X, X,Y or X,Y,Z with sizes of at least 1", flag,
          text);
  return Error::success();
}

static Expected<LaunchShape> parseShape(const KernelRunOptions &options,
                                        const Kernel &kernel) {
  LaunchShape shape;
  if (kernel.requiredBlock)
    copy(*kernel.requiredBlock, shape.block.begin());
  if (kernel.requiredGrid)
    copy(*kernel.requiredGrid, shape.grid.begin());
  shape.dynamicLdsBytes = std::min<uint64_t>(options.sharedMemory, INT64_MAX);
  if (Error error = joinErrors(parseSizes("grid", options.grid, shape.grid),
                               parseSizes("block", options.block, shape.block)))
    return error;
  return shape;
}

static Expected<std::vector<Output>>
parseOutputs(const KernelRunOptions &options, ArrayRef<Binding> bindings) {
  std::vector<Output> outputs;
  auto add = [&](StringRef flag, StringRef indexText, StringRef path) -> Error {
    size_t index;
    if (!to_integer(indexText, index, 10) || index >= bindings.size())
      return makeError(
          "--{0}: '{1}' is not the index of an argument; there are "
          "{2}, numbered from 0",
          flag, indexText, bindings.size());
    if (!bindings[index].array)
      return makeError("--{0}: argument {1} is a null pointer", flag, index);
    outputs.push_back({index, path.str()});
    return Error::success();
  };
  for (StringRef print : options.prints)
    if (Error error = add("print", print, ""))
      return error;
  for (StringRef save : options.saves) {
    auto [index, path] = save.split('=');
    if (path.empty())
      return makeError("--save={0} is not INDEX=FILE, such as 0=out.npy", save);
    if (Error error = add("save", index, path))
      return error;
  }
  return outputs;
}

static Error launch(Device &device, const LoadedKernel &kernel,
                    const LaunchShape &shape, MutableArrayRef<Binding> bindings,
                    KernelObserver *observer) {
  auto copy = [&](void *to, const void *from, uint64_t size) {
    return device.copy(to, from, size);
  };
  KernelLaunch described{copy, kernel.kernel->name, shape};
  std::vector<const void *> values;
  std::vector<size_t> sizes;
  for (Binding &binding : bindings) {
    if (Error error = binding.upload(device))
      return error;
    described.arguments.push_back(binding.values);
    described.buffers.emplace_back(binding.buffer, binding.bufferBytes());
    for (const std::string &value : binding.values) {
      values.push_back(value.data());
      sizes.push_back(value.size());
    }
  }
  auto run = [&] {
    if (Error error = device.launch(
            kernel, shape, {values.data(), sizes.data(), values.size()}))
      return error;
    return device.synchronize();
  };
  return observer ? observer->observe(described, run) : run();
}

static Error writeOutput(Device &device, const Output &output,
                         Binding &binding) {
  if (Error error = binding.download(device))
    return error;
  if (output.path.empty()) {
    binding.array->print(outs());
    outs().flush();
    return Error::success();
  }
  std::string contents;
  raw_string_ostream out(contents);
  writeNpy(*binding.array, out);
  return writeFile(output.path, contents);
}

static Error run(Device &device, hsaco::Module &module,
                 const ChosenKernel &chosen, const KernelRunOptions &options) {
  Expected<const LoadedKernel &> kernel = module.findKernel(chosen.kernel.name);
  if (!kernel)
    return kernel.takeError();
  Expected<LaunchShape> shape = parseShape(options, chosen.kernel);
  if (!shape)
    return shape.takeError();
  Expected<std::vector<Binding>> bindings = bindArguments(
      chosen.kernel, chosen.signature ? &*chosen.signature : nullptr,
      options.arguments);
  if (!bindings)
    return bindings.takeError();
  Expected<std::vector<Output>> outputs = parseOutputs(options, *bindings);
  if (!outputs)
    return outputs.takeError();

  Error errors = launch(device, *kernel, *shape, *bindings, options.observer);
  if (errors)
    return errors;
  for (const Output &output : *outputs)
    errors = joinErrors(std::move(errors),
                        writeOutput(device, output, (*bindings)[output.index]));
  for (const Binding &binding : *bindings)
    errors = joinErrors(std::move(errors), device.free(binding.buffer));
  return errors;
}

Error hsaco::runKernel(MemoryBufferRef file, const KernelRunOptions &options,
                       DeviceOptions deviceOptions) {
  auto inFile = [&](Error error) {
    return makeError("{0}: {1}", file.getBufferIdentifier(),
                     toString(std::move(error)));
  };
  if (deviceOptions.emulatedChip.empty())
    if (Error error = chooseEmulatedChip(file.getBuffer())
                          .moveInto(deviceOptions.emulatedChip))
      return inFile(std::move(error));
  Expected<Device &> device = Device::open(deviceOptions);
  if (!device)
    return device.takeError();
  Expected<ChosenKernel> chosen =
      chooseKernel(file.getBuffer(), device->info().target, options.kernel);
  if (!chosen)
    return inFile(chosen.takeError());
  Expected<std::unique_ptr<hsaco::Module>> module =
      hsaco::Module::load(*device, chosen->bytes.data(), chosen->bytes.size());
  if (!module)
    return inFile(module.takeError());

  if (Error error = run(*device, **module, *chosen, options)) {
    // A failed kernel may still be running its code.
    BuryPointer(std::move(*module));
    return error;
  }
  return hsaco::Module::unload(std::move(*module));
}
