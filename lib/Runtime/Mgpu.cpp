// The functions that MLIR's lowered host code calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MgpuProcess.h"
#include "hsaco/Target/Error.h"

#include <cstdarg>

using namespace llvm;
using namespace hsaco;
using namespace hsaco::mgpu;

namespace {
/// The start of a memref descriptor. The sizes and strides follow.
struct MemRefHeader {
  char *allocated, *aligned;
  int64_t offset;
};

struct MemRef1d {
  void *allocated, *aligned;
  int64_t offset, size, stride;
};

/// The dimensions of a strided copy or memset.
struct Dimensions {
  SmallVector<int64_t, 4> sizes, toStrides, fromStrides;
};
} // namespace

/// From mgpuSetLocation, for this thread's next operation.
static thread_local const char *nextPlace = "";

static StringRef takePlace() { return std::exchange(nextPlace, ""); }

static void launch(const LoadedKernel *kernel, const LaunchShape &shape,
                   const LaunchArguments &arguments, void *stream) {
  StringRef place = takePlace();
  // A loop with no iterations may have become a grid with no blocks.
  if (*min_element(shape.grid) != 0)
    checkAfterPending(
        streamForWork(stream)->launch(*kernel, shape, arguments, place));
}

/// A copy or a memset on the default stream is done when its call returns.
static void transfer(void *handle, function_ref<Error(Stream &)> start) {
  std::shared_ptr<Stream> stream = streamForWork(handle);
  checkAfterPending(start(*stream));
  if (!handle)
    checkAfterPending(stream->synchronize());
}

template <typename Value>
static void fill(void *to, Value value, size_t count, void *handle) {
  transfer(handle, [&](Stream &stream) {
    return stream.fill(to, {reinterpret_cast<char *>(&value), sizeof(value)},
                       count, takePlace());
  });
}

static Dimensions readDimensions(std::va_list values, int64_t rank,
                                 int64_t elementBytes, bool hasSource) {
  Dimensions dimensions;
  while (rank--) {
    dimensions.sizes.push_back(va_arg(values, int64_t));
    dimensions.toStrides.push_back(va_arg(values, uint64_t) * elementBytes);
    if (hasSource)
      dimensions.fromStrides.push_back(va_arg(values, uint64_t) * elementBytes);
  }
  return dimensions;
}

std::pair<char *, uint64_t>
hsaco::extentOf(int64_t rank, const void *descriptor, int64_t elementBytes) {
  const auto *memref = static_cast<const MemRefHeader *>(descriptor);
  const auto *sizes = reinterpret_cast<const int64_t *>(memref + 1);
  int64_t lowest = memref->offset, highest = memref->offset;
  for (auto [size, stride] :
       zip(ArrayRef(sizes, rank), ArrayRef(sizes + rank, rank))) {
    if (size <= 0)
      return {memref->aligned, 0};
    (stride < 0 ? lowest : highest) += (size - 1) * stride;
  }
  lowest = std::min<int64_t>(lowest, 0);
  highest = std::max<int64_t>(highest, 0);
  return {memref->aligned + lowest * elementBytes,
          (highest - lowest + 1) * elementBytes};
}

static MemRef1d toDeviceMemRef(MemRef1d memref) {
  if (memref.size)
    memref.allocated = memref.aligned =
        checkAfterPending(currentDevice().deviceAddress(memref.aligned));
  return memref;
}

extern "C" {

Binary *mgpuModuleLoad(const void *image, size_t size) {
  return loadBinary(image, size);
}

/// MLIR calls this for assembly, which has no use for an optimisation level.
Binary *mgpuModuleLoadJIT(const void *text, int32_t) {
  return loadBinary(text, 0);
}

void mgpuModuleUnload(Binary *binary) { unloadBinary(binary); }

const LoadedKernel *mgpuModuleGetFunction(Binary *binary, const char *name) {
  return &findKernel(binary, name);
}

void mgpuLaunchKernel(void *kernel, intptr_t gridX, intptr_t gridY,
                      intptr_t gridZ, intptr_t blockX, intptr_t blockY,
                      intptr_t blockZ, int32_t sharedBytes, void *stream,
                      void **values, void **, size_t count) {
  launch(static_cast<const LoadedKernel *>(kernel),
         {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes},
         {values, nullptr, count}, stream);
}

void mgpuLaunchClusterKernel(const LoadedKernel *kernel, intptr_t clusterX,
                             intptr_t clusterY, intptr_t clusterZ,
                             intptr_t gridX, intptr_t gridY, intptr_t gridZ,
                             intptr_t blockX, intptr_t blockY, intptr_t blockZ,
                             int32_t sharedBytes, void *stream, void **values,
                             void **) {
  if (clusterX != 1 || clusterY != 1 || clusterZ != 1)
    checkAfterPending(makeError("cannot launch kernel '{0}' in clusters of "
                                "{1}x{2}x{3}: clusters are not supported",
                                kernel->kernel->name, clusterX, clusterY,
                                clusterZ));
  launch(kernel, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes},
         {values, nullptr, kernel->kernel->kernargs.explicitArguments.size()},
         stream);
}

void *mgpuStreamCreate() { return createStream(); }

void mgpuStreamDestroy(void *stream) {
  if (!hasEnded())
    destroyStream(stream);
}

void mgpuStreamWaitEvent(void *stream, Event *event) {
  if (!hasEnded())
    check(findStream(stream)->wait(*event));
}

void mgpuStreamSynchronize(void *handle) {
  if (hasEnded())
    return;
  std::shared_ptr<Stream> stream = findStream(handle);
  // As in HIP, the null stream stands for all of them.
  checkAfterPending(handle ? stream->synchronize()
                           : stream->device().synchronize());
}

Event *mgpuEventCreate() { return new Event(currentDevice()); }

void mgpuEventDestroy(Event *event) { delete event; }

void mgpuEventRecord(Event *event, void *stream) {
  if (!hasEnded())
    checkAfterPending(findStream(stream)->record(*event));
}

void mgpuEventSynchronize(Event *event) {
  if (!hasEnded())
    checkAfterPending(event->synchronize());
}

/// In milliseconds. Waits for both events.
float mgpuEventElapsedTime(Event *start, Event *end) {
  mgpuEventSynchronize(start);
  mgpuEventSynchronize(end);
  return checkAfterPending(Event::millisecondsBetween(*start, *end));
}

/// Names the source line of this thread's next launch, copy, memset or free.
void mgpuSetLocation(const char *place) { nextPlace = place; }

void *mgpuMemAlloc(uint64_t size, void *, uint8_t isHostShared) {
  return checkAfterPending(currentDevice().allocate(
      size, isHostShared ? Device::MemoryKind::HostShared
                         : Device::MemoryKind::DeviceOnly));
}

void mgpuMemFree(void *address, void *handle) {
  if (hasEnded())
    return;
  std::shared_ptr<Stream> stream = streamForWork(handle);
  checkAfterPending(handle ? stream->free(address, takePlace())
                           : stream->device().free(address, takePlace()));
  checkAfterPending(stream->device().checkHealth());
}

void mgpuMemcpy(void *to, const void *from, size_t size, void *handle) {
  std::shared_ptr<Stream> stream = streamForWork(handle);
  checkAfterPending(handle
                        ? stream->copy(to, from, size, takePlace())
                        : stream->device().copy(to, from, size, takePlace()));
}

/// `to` and `from` are the first elements. For each dimension there follow its
/// size and the two strides, in elements and as int64_t.
void mgpuMemcpyStrided(void *to, const void *from, int64_t elementBytes,
                       void *handle, int64_t rank, ...) {
  std::va_list values;
  va_start(values, rank);
  Dimensions shape = readDimensions(values, rank, elementBytes, true);
  va_end(values);
  transfer(handle, [&](Stream &stream) {
    return stream.copy({to, shape.toStrides}, {from, shape.fromStrides},
                       shape.sizes, elementBytes, takePlace());
  });
}

void mgpuMemset16(void *to, uint16_t value, size_t count, void *stream) {
  fill(to, value, count, stream);
}

void mgpuMemset32(void *to, uint32_t value, size_t count, void *stream) {
  fill(to, value, count, stream);
}

/// For each dimension there follow its size and its stride.
void mgpuMemsetStrided(void *to, const char *element, int64_t elementBytes,
                       void *handle, int64_t rank, ...) {
  std::va_list values;
  va_start(values, rank);
  Dimensions shape = readDimensions(values, rank, elementBytes, false);
  va_end(values);
  transfer(handle, [&](Stream &stream) {
    return stream.fill({to, shape.toStrides}, shape.sizes,
                       StringRef(element, elementBytes), takePlace());
  });
}

void mgpuMemHostRegister(void *address, uint64_t size) {
  checkAfterPending(currentDevice().registerHost(address, size));
}

void mgpuMemHostUnregister(void *address) {
  if (hasEnded())
    return;
  checkAfterPending(currentDevice().unregisterHost(address));
  checkAfterPending(currentDevice().checkHealth());
}

void mgpuMemHostRegisterMemRef(int64_t rank, const void *memref,
                               int64_t elementBytes) {
  auto [start, size] = extentOf(rank, memref, elementBytes);
  mgpuMemHostRegister(start, size);
}

void mgpuMemHostUnregisterMemRef(int64_t rank, const void *memref,
                                 int64_t elementBytes) {
  mgpuMemHostUnregister(extentOf(rank, memref, elementBytes).first);
}

MemRef1d mgpuMemGetDeviceMemRef1dFloat(void *allocated, void *aligned,
                                       int64_t offset, int64_t size,
                                       int64_t stride) {
  return toDeviceMemRef({allocated, aligned, offset, size, stride});
}

MemRef1d mgpuMemGetDeviceMemRef1dInt32(void *allocated, void *aligned,
                                       int64_t offset, int64_t size,
                                       int64_t stride) {
  return toDeviceMemRef({allocated, aligned, offset, size, stride});
}

void mgpuSetDefaultDevice(int32_t index) { setCurrentDevice(index); }

} // extern "C"

ArrayRef<std::pair<StringRef, void *>> hsaco::mgpuFunctions() {
#define HSACO_FUNCTION(name)                                                   \
  {                                                                            \
    #name, reinterpret_cast<void *>(&name)                                     \
  }
  static const std::pair<StringRef, void *> functions[] = {
      HSACO_FUNCTION(mgpuEventCreate),
      HSACO_FUNCTION(mgpuEventDestroy),
      HSACO_FUNCTION(mgpuEventElapsedTime),
      HSACO_FUNCTION(mgpuEventRecord),
      HSACO_FUNCTION(mgpuEventSynchronize),
      HSACO_FUNCTION(mgpuLaunchClusterKernel),
      HSACO_FUNCTION(mgpuLaunchKernel),
      HSACO_FUNCTION(mgpuMemAlloc),
      HSACO_FUNCTION(mgpuMemFree),
      HSACO_FUNCTION(mgpuMemGetDeviceMemRef1dFloat),
      HSACO_FUNCTION(mgpuMemGetDeviceMemRef1dInt32),
      HSACO_FUNCTION(mgpuMemHostRegister),
      HSACO_FUNCTION(mgpuMemHostRegisterMemRef),
      HSACO_FUNCTION(mgpuMemHostUnregister),
      HSACO_FUNCTION(mgpuMemHostUnregisterMemRef),
      HSACO_FUNCTION(mgpuMemcpy),
      HSACO_FUNCTION(mgpuMemcpyStrided),
      HSACO_FUNCTION(mgpuMemset16),
      HSACO_FUNCTION(mgpuMemset32),
      HSACO_FUNCTION(mgpuMemsetStrided),
      HSACO_FUNCTION(mgpuModuleGetFunction),
      HSACO_FUNCTION(mgpuModuleLoad),
      HSACO_FUNCTION(mgpuModuleLoadJIT),
      HSACO_FUNCTION(mgpuModuleUnload),
      HSACO_FUNCTION(mgpuSetDefaultDevice),
      HSACO_FUNCTION(mgpuSetLocation),
      HSACO_FUNCTION(mgpuStreamCreate),
      HSACO_FUNCTION(mgpuStreamDestroy),
      HSACO_FUNCTION(mgpuStreamSynchronize),
      HSACO_FUNCTION(mgpuStreamWaitEvent),
  };
#undef HSACO_FUNCTION
  return functions;
}
