// The code of an image, loaded on the device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_MODULE_H
#define HSACO_RUNTIME_MODULE_H

#include "hsaco/Runtime/Device.h"

#include "llvm/ADT/StringMap.h"

#include <atomic>

namespace hsaco {

/// As `forEachObjectFor`, but LLVM IR and assembly count too. Each is compiled
/// for `device`, once in a process.
llvm::Error
forEachLoadableObject(const TargetId &device, llvm::StringRef image,
                      llvm::function_ref<llvm::Error(llvm::StringRef)> visit);

/// Holds its own copy of the image's code. `findKernel` is safe to call from
/// many threads.
class Module {
public:
  /// Validates and loads the best object of each bundle in the image, and runs
  /// their init kernels. With a `size` of 0 the image's headers give the size.
  static llvm::Expected<std::unique_ptr<Module>>
  load(Device &device, const void *image, uint64_t size);
  /// Waits for the device, runs the fini kernels, and frees the module, even if
  /// that fails. The device may have been closed.
  static llvm::Error unload(std::unique_ptr<Module> module);
  ~Module();

  /// Fails if the kernel is missing or cannot be launched. Its warnings go to
  /// stderr the first time.
  llvm::Expected<const LoadedKernel &> findKernel(llvm::StringRef name);
  /// In the order of the image, without init and fini kernels.
  llvm::ArrayRef<llvm::StringRef> kernelNames() const { return names; }

private:
  friend class Device;
  struct Executable;
  struct Entry {
    const LoadedKernel *loaded = nullptr;
    std::atomic<bool> hasWarned = false;
  };

  explicit Module(Device &device);
  llvm::Error add(llvm::StringRef bytes);
  llvm::Error runKernels(Kernel::Kind kind);
  void destroyExecutables();

  const std::shared_ptr<Device> device;
  std::vector<std::unique_ptr<Executable>> executables;
  llvm::StringMap<Entry> kernels;
  std::vector<llvm::StringRef> names;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_MODULE_H
