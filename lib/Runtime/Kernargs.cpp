// Launch checks and argument packing. Only a failure allocates.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernargs.h"
#include "hsaco/Runtime/Errors.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

#include <hsa/amd_hsa_queue.h>

#include <cstring>

using namespace llvm;
using namespace hsaco;

template <typename Sizes>
static std::string spell(const Sizes &sizes) {
  return formatv("{0}x{1}x{2}", sizes[0], sizes[1], sizes[2]);
}

static Error checkShape(const Kernel &kernel, const LaunchShape &shape) {
  uint64_t threads = 1;
  for (auto [blocks, size] : zip(shape.grid, shape.block)) {
    if (blocks < 1 || size < 1)
      return makeError("every size must be at least 1, but the grid is {0} and "
                       "the block {1}",
                       spell(shape.grid), spell(shape.block));
    threads = SaturatingMultiply<uint64_t>(threads, size);
  }
  if (threads > kernel.blockLimit)
    return makeError("a block of {0} has {1} threads, over {2} limit of {3}",
                     spell(shape.block), threads,
                     kernel.blockLimit < maxBlockSize ? "the kernel's"
                                                      : "the device's",
                     kernel.blockLimit);
  if (kernel.requiredBlock && !equal(*kernel.requiredBlock, shape.block))
    return makeError("the block is {0}, but the kernel requires {1}",
                     spell(shape.block), spell(*kernel.requiredBlock));
  if (kernel.requiredGrid && !equal(*kernel.requiredGrid, shape.grid))
    return makeError("the grid is {0} blocks, but the kernel was compiled for "
                     "a grid of {1}",
                     spell(shape.grid), spell(*kernel.requiredGrid));
  for (auto [axis, blocks, size] :
       zip(StringRef("xyz"), shape.grid, shape.block))
    if (blocks > UINT32_MAX / size)
      return makeError("the grid overflows: {0} blocks of {1} threads in {2} "
                       "are over the limit of {3} work-items",
                       blocks, size, axis, UINT32_MAX);
  return Error::success();
}

/// With no layout in the metadata, a value is aligned as C would a scalar.
static uint64_t naturalOffset(uint64_t previousEnd, uint64_t size) {
  return alignTo(previousEnd, MinAlign(size, 8));
}

static Error checkUndescribedArguments(const KernargLayout &layout,
                                       const LaunchArguments &arguments) {
  if (arguments.count && !arguments.sizes)
    return makeError("its metadata lists no arguments, so their sizes are "
                     "unknown");
  uint64_t end = 0;
  for (size_t size : ArrayRef(arguments.sizes, arguments.count))
    if (size > layout.size ||
        (end = naturalOffset(end, size) + size) > layout.size)
      return makeError("the arguments do not fit its {0}-byte kernarg segment",
                       layout.size);
  return Error::success();
}

static Error checkArguments(const KernargLayout &layout,
                            const LaunchArguments &arguments) {
  if (layout.isKnown && arguments.count != layout.explicitArguments.size())
    return makeError("it takes {0} arguments, but {1} were given",
                     layout.explicitArguments.size(), arguments.count);
  for (size_t index = 0; index < arguments.count; ++index)
    if (!arguments.values || !arguments.values[index])
      return makeError("the address of argument {0} is null", index);
  if (!layout.isKnown)
    return checkUndescribedArguments(layout, arguments);
  if (arguments.sizes)
    for (auto [index, argument] : enumerate(layout.explicitArguments))
      if (arguments.sizes[index] != argument.size)
        return makeError("argument {0} takes {1} bytes, but {2} were given",
                         index, argument.size, arguments.sizes[index]);
  return Error::success();
}

/// Places a `DynamicSharedPointer`'s memory at `ldsEnd`, which it advances.
static uint64_t placeInLds(const KernelArgument &argument, const void *value,
                           uint64_t &ldsEnd) {
  uint32_t bytes = 0;
  std::memcpy(&bytes, value, std::min<size_t>(argument.size, sizeof(bytes)));
  uint64_t offset = alignTo(ldsEnd, std::max(argument.pointeeAlignment, 16u));
  ldsEnd = offset + bytes;
  return offset;
}

uint64_t hsaco::totalLdsBytes(const Kernel &kernel, const LaunchShape &shape,
                              const LaunchArguments &arguments) {
  uint64_t end = kernel.ldsBytes + uint64_t(shape.dynamicLdsBytes);
  for (auto [index, argument] : enumerate(kernel.kernargs.explicitArguments))
    if (argument.kind == ArgumentKind::DynamicSharedPointer)
      placeInLds(argument, arguments.values[index], end);
  return end;
}

static Error checkLds(const Kernel &kernel, const Chip &chip,
                      const LaunchShape &shape,
                      const LaunchArguments &arguments) {
  if (shape.dynamicLdsBytes < 0)
    return makeError("the dynamic shared memory size is {0}",
                     shape.dynamicLdsBytes);
  uint64_t total = totalLdsBytes(kernel, shape, arguments);
  if (total <= chip.maxLdsBytes())
    return Error::success();
  return makeError("it needs {0} bytes of shared memory (LDS): {1} static and "
                   "{2} dynamic, over {3}'s limit of {4}",
                   total, kernel.ldsBytes, total - kernel.ldsBytes, chip.name,
                   chip.maxLdsBytes());
}

Error hsaco::checkLaunch(const Kernel &kernel, const Chip &chip,
                         const LaunchShape &shape,
                         const LaunchArguments &arguments) {
  auto refuse = [&](Error reason) {
    return makeError("cannot launch kernel '{0}': {1}", kernel.name,
                     toString(std::move(reason)));
  };
  if (Error error = checkArguments(kernel.kernargs, arguments))
    return make_error<ArgumentError>(toString(refuse(std::move(error))));
  if (Error error = checkShape(kernel, shape))
    return refuse(std::move(error));
  if (Error error = checkLds(kernel, chip, shape, arguments))
    return refuse(std::move(error));
  return Error::success();
}

/// An image that asks for hostcall by its marker symbol alone expects the
/// buffer in the fourth slot of a version 4 hidden block, declared as padding.
static const KernelArgument *findUnnamedHostcallSlot(const Kernel &kernel) {
  const KernargLayout &layout = kernel.kernargs;
  if (!kernel.needsHostcall || layout.findHidden(ArgumentKind::HostcallBuffer))
    return nullptr;
  for (const KernelArgument &field : layout.hiddenArguments)
    if (field.kind == ArgumentKind::Padding && field.size == 8 &&
        field.offset == layout.hiddenArguments.front().offset + 24)
      return &field;
  return nullptr;
}

static uint64_t hiddenValue(ArgumentKind kind, const LaunchShape &shape,
                            uint64_t dynamicLdsBytes, const char *zeros,
                            const LaunchContext &context) {
  auto axis = [&](ArgumentKind x) { return unsigned(kind) - unsigned(x); };
  const auto *amdQueue = reinterpret_cast<const amd_queue_t *>(context.queue);
  switch (kind) {
  case ArgumentKind::BlockCountX:
  case ArgumentKind::BlockCountY:
  case ArgumentKind::BlockCountZ:
    return shape.grid[axis(ArgumentKind::BlockCountX)];
  case ArgumentKind::GroupSizeX:
  case ArgumentKind::GroupSizeY:
  case ArgumentKind::GroupSizeZ:
    return shape.block[axis(ArgumentKind::GroupSizeX)];
  case ArgumentKind::GridDims:
    return shape.dimensionCount();
  case ArgumentKind::DynamicLdsSize:
    return dynamicLdsBytes;
  case ArgumentKind::PrintfBuffer:
    // A buffer whose header says that it has no room.
    return reinterpret_cast<uintptr_t>(zeros);
  case ArgumentKind::HostcallBuffer:
    return reinterpret_cast<uintptr_t>(context.hostcallBuffer);
  case ArgumentKind::Heap:
    return reinterpret_cast<uintptr_t>(context.heap);
  case ArgumentKind::QueuePointer:
    return reinterpret_cast<uintptr_t>(context.queue);
  case ArgumentKind::PrivateBase:
    return amdQueue->private_segment_aperture_base_hi;
  case ArgumentKind::SharedBase:
    return amdQueue->group_segment_aperture_base_hi;
  default:
    return 0;
  }
}

static void writeField(char *segment, const KernelArgument &field,
                       uint64_t value) {
  std::memcpy(segment + field.offset, &value,
              std::min<size_t>(field.size, sizeof(value)));
}

/// Copies a value that may be a pointer into registered host memory.
static void writePointer(char *place, const void *value,
                         const LaunchContext &context) {
  uintptr_t address;
  std::memcpy(&address, value, sizeof(address));
  address = context.memory.toKernelArgument(address, context.agent);
  std::memcpy(place, &address, sizeof(address));
}

void hsaco::packKernargs(char *segment, const Kernel &kernel,
                         const LaunchShape &shape,
                         const LaunchArguments &arguments,
                         const LaunchContext &context) {
  const KernargLayout &layout = kernel.kernargs;
  if (!layout.isKnown) {
    for (uint64_t index = 0, end = 0; index < arguments.count; ++index) {
      uint64_t size = arguments.sizes[index], offset = naturalOffset(end, size);
      std::memcpy(segment + offset, arguments.values[index], size);
      end = offset + size;
    }
    return;
  }

  uint64_t ldsEnd = kernel.ldsBytes + shape.dynamicLdsBytes;
  for (auto [index, argument] : enumerate(layout.explicitArguments)) {
    const void *value = arguments.values[index];
    if (argument.kind == ArgumentKind::DynamicSharedPointer)
      writeField(segment, argument, placeInLds(argument, value, ldsEnd));
    else if (argument.kind == ArgumentKind::GlobalBuffer &&
             argument.size == sizeof(uintptr_t))
      writePointer(segment + argument.offset, value, context);
    else
      std::memcpy(segment + argument.offset, value, argument.size);
  }
  const char *zeros = segment + alignTo(layout.size, 8);
  for (const KernelArgument &field : layout.hiddenArguments)
    writeField(segment, field,
               hiddenValue(field.kind, shape, ldsEnd - kernel.ldsBytes, zeros,
                           context));
  if (const KernelArgument *slot = findUnnamedHostcallSlot(kernel))
    writeField(segment, *slot,
               reinterpret_cast<uintptr_t>(context.hostcallBuffer));
}
