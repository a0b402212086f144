// The C API for modules, kernels and launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"
#include "hsaco/Runtime/Module.h"
#include "hsaco/Runtime/TypedArguments.h"

using namespace llvm;
using namespace hsaco;

static const LoadedKernel &unwrap(const hsaco_kernel *kernel) {
  return *reinterpret_cast<const LoadedKernel *>(kernel);
}

hsaco_error *hsaco_module_load(hsaco_device *device, const void *image,
                               size_t size, hsaco_module **module) {
  return guarded(__func__, {device, module}, [&] {
    std::unique_ptr<Module> loaded;
    Error error = Module::load(device->get(), image, size).moveInto(loaded);
    *module = reinterpret_cast<hsaco_module *>(loaded.release());
    return error;
  });
}

hsaco_error *hsaco_module_unload(hsaco_module *module) {
  if (!module)
    return nullptr;
  return toHandle(Module::unload(
      std::unique_ptr<Module>(reinterpret_cast<Module *>(module))));
}

hsaco_error *hsaco_module_find_kernel(hsaco_module *module, const char *name,
                                      const hsaco_kernel **kernel) {
  return guarded(__func__, {module, name, kernel}, [&] {
    Expected<const LoadedKernel &> found =
        reinterpret_cast<Module *>(module)->findKernel(name);
    *kernel = found ? reinterpret_cast<const hsaco_kernel *>(&*found) : nullptr;
    return found.takeError();
  });
}

size_t hsaco_module_kernel_count(const hsaco_module *module) {
  return module ? reinterpret_cast<const Module *>(module)->kernelNames().size()
                : 0;
}

const char *hsaco_module_kernel_name(const hsaco_module *module, size_t index) {
  return index < hsaco_module_kernel_count(module)
             ? reinterpret_cast<const Module *>(module)
                   ->kernelNames()[index]
                   .data()
             : "";
}

hsaco_error *hsaco_kernel_query(const hsaco_kernel *handle, const char *name,
                                uint64_t *value) {
  return guarded(__func__, {handle, name, value}, [&] {
    const Kernel &kernel = *unwrap(handle).kernel;
    auto [x, y, z] = kernel.requiredBlock.value_or(std::array<uint32_t, 3>{});
    return lookUp(name,
                  {{"sgprs", kernel.sgprs},
                   {"vgprs", kernel.vgprs},
                   {"agprs", kernel.agprs},
                   {"lds_bytes", kernel.ldsBytes},
                   {"scratch_bytes", kernel.scratchBytes},
                   {"wave_size", kernel.waveSize},
                   {"max_block_size", kernel.blockLimit},
                   {"required_block_x", x},
                   {"required_block_y", y},
                   {"required_block_z", z}},
                  *value);
  });
}

size_t hsaco_kernel_parameter_count(const hsaco_kernel *handle) {
  if (!handle)
    return 0;
  const LoadedKernel &loaded = unwrap(handle);
  return loaded.signature ? loaded.signature->arguments.size()
                          : loaded.kernel->kernargs.explicitArguments.size();
}

static hsaco_parameter describe(const LoadedKernel &loaded, size_t index) {
  ArrayRef<KernelArgument> slots = loaded.kernel->kernargs.explicitArguments;
  if (!loaded.signature)
    return {slots[index].kind == ArgumentKind::GlobalBuffer
                ? HSACO_PARAMETER_POINTER
                : HSACO_PARAMETER_VALUE,
            slots[index].typeName.c_str(), "", 1, slots[index].size};

  using Kind = ArgumentSignature::Kind;
  ArrayRef<ArgumentSignature> arguments = loaded.signature->arguments;
  const ArgumentSignature &argument = arguments[index];
  size_t slot =
      sum_of(map_range(arguments.take_front(index), kernelArgumentCount));
  hsaco_parameter_kind kind =
      argument.kind == Kind::Value ? HSACO_PARAMETER_VALUE
      : argument.kind == Kind::Pointer && argument.elementType.empty()
          ? HSACO_PARAMETER_POINTER
          : HSACO_PARAMETER_MEMREF;
  bool hasStrides = argument.strides.size() == argument.shape.size();
  return {kind,
          argument.type.c_str(),
          argument.elementType.c_str(),
          argument.vectorLength,
          kind == HSACO_PARAMETER_MEMREF ? 0 : slots[slot].size,
          argument.shape.size(),
          argument.shape.data(),
          hasStrides ? argument.strides.data() : nullptr,
          argument.offset};
}

hsaco_error *hsaco_kernel_parameter(const hsaco_kernel *kernel, size_t index,
                                    hsaco_parameter *parameter) {
  return guarded(__func__, {kernel, parameter}, [&]() -> Error {
    if (size_t count = hsaco_kernel_parameter_count(kernel); index >= count)
      return makeError("kernel '{0}' has no parameter {1}: it has {2}",
                       unwrap(kernel).kernel->name, index, count);
    *parameter = describe(unwrap(kernel), index);
    return Error::success();
  });
}

static LaunchShape shapeOf(const uint32_t grid[3], const uint32_t block[3],
                           uint32_t sharedMemoryBytes) {
  return {{grid[0], grid[1], grid[2]},
          {block[0], block[1], block[2]},
          sharedMemoryBytes};
}

static hsaco_error *launch(const char *function, hsaco_stream *stream,
                           const hsaco_kernel *kernel, const uint32_t grid[3],
                           const uint32_t block[3], uint32_t sharedMemoryBytes,
                           const LaunchArguments &arguments) {
  return guarded(function, {stream, kernel, grid, block}, [&]() -> Error {
    if (arguments.count && !arguments.sizes)
      return makeError("{0} was given no argument sizes", function);
    return stream->run([&](Stream &own) {
      return own.launch(unwrap(kernel), shapeOf(grid, block, sharedMemoryBytes),
                        arguments);
    });
  });
}

hsaco_error *
hsaco_kernel_launch(hsaco_device *device, const hsaco_kernel *kernel,
                    const uint32_t grid[3], const uint32_t block[3],
                    uint32_t sharedMemoryBytes, size_t argumentCount,
                    const void *const *values, const size_t *sizes) {
  return launch(__func__, hsaco_device_default_stream(device), kernel, grid,
                block, sharedMemoryBytes, {values, sizes, argumentCount});
}

hsaco_error *
hsaco_stream_launch(hsaco_stream *stream, const hsaco_kernel *kernel,
                    const uint32_t grid[3], const uint32_t block[3],
                    uint32_t sharedMemoryBytes, size_t argumentCount,
                    const void *const *values, const size_t *sizes) {
  return launch(__func__, stream, kernel, grid, block, sharedMemoryBytes,
                {values, sizes, argumentCount});
}

static Expected<BoundArguments> bindArguments(const Device &device,
                                              const LoadedKernel &kernel,
                                              const hsaco_argument *arguments,
                                              size_t argumentCount) {
  if (argumentCount && !arguments)
    return makeError("the arguments are a null pointer");
  SmallVector<TypedArgument, 8> typed;
  for (const hsaco_argument &given : ArrayRef(arguments, argumentCount)) {
    size_t rank = std::max(given.rank, 0);
    if (rank && !given.sizes)
      return makeError("a memref argument has no sizes");
    typed.push_back({given.elementType, given.data, given.bytes,
                     given.rank >= 0, ArrayRef(given.sizes, rank),
                     ArrayRef(given.strides, given.strides ? rank : 0)});
  }
  return BoundArguments::bind(device, kernel, typed);
}

hsaco_error *hsaco_kernel_check_arguments(const hsaco_kernel *kernel,
                                          size_t argumentCount,
                                          const hsaco_argument *arguments) {
  return guarded(__func__, {kernel}, [&] {
    const LoadedKernel &loaded = unwrap(kernel);
    return bindArguments(*loaded.device, loaded, arguments, argumentCount)
        .takeError();
  });
}

hsaco_error *hsaco_kernel_call(hsaco_stream *stream, const hsaco_kernel *kernel,
                               const uint32_t grid[3], const uint32_t block[3],
                               uint32_t sharedMemoryBytes, size_t argumentCount,
                               const hsaco_argument *arguments) {
  return guarded(__func__, {stream, kernel, grid, block}, [&]() -> Error {
    if (Error error = stream->stream->device().checkHealth())
      return error;
    Expected<BoundArguments> bound = bindArguments(
        stream->stream->device(), unwrap(kernel), arguments, argumentCount);
    if (!bound)
      return bound.takeError();
    return stream->run([&](Stream &own) {
      return own.launch(unwrap(kernel), shapeOf(grid, block, sharedMemoryBytes),
                        bound->get());
    });
  });
}
