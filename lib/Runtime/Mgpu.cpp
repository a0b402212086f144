// The functions that MLIR's lowered host code calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Mgpu.h"
#include "hsaco/Runtime/Module.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"

#include <cstdio>
#include <mutex>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

namespace {
struct MgpuModule {
  std::unique_ptr<Module> module;
  /// MLIR asks for the kernel before every launch, always with the same
  /// constant, so that constant's address finds the earlier answer.
  std::array<std::atomic<const LoadedKernel *>, 256> recent{};
};

using Event = std::atomic<uint64_t>;

/// The start of a memref descriptor. The sizes and strides follow.
struct MemRefHeader {
  char *allocated, *aligned;
  int64_t offset;
};

struct MemRef1d {
  void *allocated, *aligned;
  int64_t offset, size, stride;
};

/// Never destroyed: global destructors unload modules.
struct Process {
  std::mutex mutex;
  std::atomic<Device *> device = nullptr;
  SetVector<MgpuModule *> modules;
  /// Set once the HSA library's own destructors may have run.
  std::atomic<bool> hasEnded = false;
};
} // namespace

static Process &process() {
  static auto *instance = new Process;
  return *instance;
}

/// These functions have no way to return an error.
static void check(Error error) {
  if (!error)
    return;
  // Held for good: one thread reports, and no device output follows.
  flockfile(stdout);
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", toString(std::move(error)).c_str());
  std::fflush(nullptr);
  // Exit handlers would wait for a device that may never finish.
  _exit(1);
}

template <typename T>
static T check(Expected<T> value) {
  check(value.takeError());
  return *value;
}

/// A mistake of the host ends the run too, but after what the kernels before it
/// have to print.
static void checkAfterPending(Error error) {
  if (!error)
    return;
  finishMgpu();
  check(std::move(error));
}

template <typename T>
static T checkAfterPending(Expected<T> value) {
  checkAfterPending(value.takeError());
  return std::forward<T>(*value);
}

static void unload(MgpuModule *handle) {
  std::unique_ptr<MgpuModule> owner(handle);
  check(Module::unload(std::move(owner->module)));
}

/// A program's global destructors run after the HSA library's, so its modules
/// are unloaded here, while their fini kernels can still run.
static void endProcess() {
  finishMgpu();
  std::lock_guard guard(process().mutex);
  while (!process().modules.empty())
    unload(process().modules.pop_back_val());
  process().hasEnded = true;
}

Expected<DeviceInfo> hsaco::openMgpuDevice(const DeviceOptions &options) {
  Expected<Device &> device = Device::open(options);
  if (!device)
    return device.takeError();
  if (!process().device.exchange(&*device))
    std::atexit(endProcess);
  return device->info();
}

static Device &device() {
  if (!process().device)
    check(openMgpuDevice(check(DeviceOptions::fromEnvironment())));
  return *process().device;
}

void hsaco::finishMgpu() {
  if (process().device && !process().hasEnded)
    check(device().synchronize());
  std::fflush(stdout);
}

static void launch(const LoadedKernel *kernel, const LaunchShape &shape,
                   const LaunchArguments &arguments) {
  // A loop with no iterations may have become a grid with no blocks.
  if (*min_element(shape.grid) != 0)
    checkAfterPending(device().launch(*kernel, shape, arguments));
}

/// The bytes from a memref's base pointer, which is what kernels are given, to
/// its last element.
static std::pair<char *, uint64_t>
extentOf(int64_t rank, const MemRefHeader *memref, int64_t elementBytes) {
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
        checkAfterPending(device().deviceAddress(memref.aligned));
  return memref;
}

extern "C" {

MgpuModule *mgpuModuleLoad(const void *image, size_t size) {
  Expected<std::unique_ptr<Module>> module =
      Module::load(device(), image, size);
  if (!module)
    checkAfterPending(makeError("cannot load a GPU module: {0}",
                                toString(module.takeError())));
  auto *handle = new MgpuModule{std::move(*module)};
  std::lock_guard guard(process().mutex);
  process().modules.insert(handle);
  return handle;
}

MgpuModule *mgpuModuleLoadJIT(const void *, int32_t) {
  checkAfterPending(makeError("cannot load a GPU module that holds assembly "
                              "text; compile it to a binary (format=bin)"));
  return nullptr;
}

void mgpuModuleUnload(MgpuModule *handle) {
  std::unique_lock guard(process().mutex);
  if (!process().modules.remove(handle))
    return;
  guard.unlock();
  unload(handle);
}

const LoadedKernel *mgpuModuleGetFunction(MgpuModule *handle,
                                          const char *name) {
  if (!handle || process().hasEnded)
    checkAfterPending(makeError(
        "cannot launch kernel '{0}': its module is not loaded", name));
  auto &recent = handle->recent[hash_value(name) % handle->recent.size()];
  const LoadedKernel *kernel = recent;
  if (!kernel || kernel->kernel->name != name)
    recent = kernel = &checkAfterPending(handle->module->findKernel(name));
  return kernel;
}

void mgpuLaunchKernel(const LoadedKernel *kernel, intptr_t gridX,
                      intptr_t gridY, intptr_t gridZ, intptr_t blockX,
                      intptr_t blockY, intptr_t blockZ, int32_t sharedBytes,
                      void *, void **values, void **, size_t count) {
  launch(kernel, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes},
         {values, nullptr, count});
}

void mgpuLaunchClusterKernel(const LoadedKernel *kernel, intptr_t clusterX,
                             intptr_t clusterY, intptr_t clusterZ,
                             intptr_t gridX, intptr_t gridY, intptr_t gridZ,
                             intptr_t blockX, intptr_t blockY, intptr_t blockZ,
                             int32_t sharedBytes, void *, void **values,
                             void **) {
  if (clusterX != 1 || clusterY != 1 || clusterZ != 1)
    checkAfterPending(makeError("cannot launch kernel '{0}' in clusters of "
                                "{1}x{2}x{3}: clusters are not supported",
                                kernel->kernel->name, clusterX, clusterY,
                                clusterZ));
  launch(kernel, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes},
         {values, nullptr, kernel->kernel->kernargs.explicitArguments.size()});
}

// The device does all work in program order, which is every order that streams
// and events can ask for. So a stream has no state, and costs nothing when a
// program forgets to destroy it.
void *mgpuStreamCreate() { return &process(); }

void mgpuStreamDestroy(void *) {}

void mgpuStreamWaitEvent(void *, Event *) {}

void mgpuStreamSynchronize(void *) {
  if (!process().hasEnded)
    check(device().synchronize());
}

Event *mgpuEventCreate() { return new Event(0); }

void mgpuEventDestroy(Event *event) { delete event; }

void mgpuEventRecord(Event *event, void *) { *event = device().mark(); }

void mgpuEventSynchronize(Event *event) {
  if (!process().hasEnded)
    check(device().waitFor(*event));
}

void *mgpuMemAlloc(uint64_t size, void *, uint8_t isHostShared) {
  return checkAfterPending(
      device().allocate(size, isHostShared ? Device::MemoryKind::HostShared
                                           : Device::MemoryKind::DeviceOnly));
}

void mgpuMemFree(void *address, void *) {
  if (!process().hasEnded)
    check(device().free(address));
}

void mgpuMemcpy(void *to, const void *from, size_t size, void *) {
  check(device().copy(to, from, size));
}

void mgpuMemset16(void *to, uint16_t value, size_t count, void *) {
  check(device().fill16(to, value, count));
}

void mgpuMemset32(void *to, uint32_t value, size_t count, void *) {
  check(device().fill32(to, value, count));
}

void mgpuMemHostRegister(void *address, uint64_t size) {
  checkAfterPending(device().registerHost(address, size));
}

void mgpuMemHostUnregister(void *address) {
  if (!process().hasEnded)
    check(device().unregisterHost(address));
}

void mgpuMemHostRegisterMemRef(int64_t rank, const MemRefHeader *memref,
                               int64_t elementBytes) {
  auto [start, size] = extentOf(rank, memref, elementBytes);
  mgpuMemHostRegister(start, size);
}

void mgpuMemHostUnregisterMemRef(int64_t rank, const MemRefHeader *memref,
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

void mgpuSetDefaultDevice(int32_t index) {
  if (index != 0)
    checkAfterPending(makeError("cannot select device {0}: a process uses one "
                                "device, number 0; choose the GPU with "
                                "ROCR_VISIBLE_DEVICES",
                                index));
}

} // extern "C"

ArrayRef<std::pair<StringRef, void *>> hsaco::mgpuFunctions() {
#define HSACO_FUNCTION(name)                                                   \
  {                                                                            \
    #name, reinterpret_cast<void *>(&name)                                     \
  }
  static const std::pair<StringRef, void *> functions[] = {
      HSACO_FUNCTION(mgpuEventCreate),
      HSACO_FUNCTION(mgpuEventDestroy),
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
      HSACO_FUNCTION(mgpuMemset16),
      HSACO_FUNCTION(mgpuMemset32),
      HSACO_FUNCTION(mgpuModuleGetFunction),
      HSACO_FUNCTION(mgpuModuleLoad),
      HSACO_FUNCTION(mgpuModuleLoadJIT),
      HSACO_FUNCTION(mgpuModuleUnload),
      HSACO_FUNCTION(mgpuSetDefaultDevice),
      HSACO_FUNCTION(mgpuStreamCreate),
      HSACO_FUNCTION(mgpuStreamDestroy),
      HSACO_FUNCTION(mgpuStreamSynchronize),
      HSACO_FUNCTION(mgpuStreamWaitEvent),
  };
#undef HSACO_FUNCTION
  return functions;
}
