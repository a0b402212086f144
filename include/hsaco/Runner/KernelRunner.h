// Runs one kernel of a code object, with arguments from the command line.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNNER_KERNELRUNNER_H
#define HSACO_RUNNER_KERNELRUNNER_H

#include "hsaco/Runtime/DeviceOptions.h"
#include "hsaco/Runtime/Launch.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace hsaco {

/// A launch whose buffers are filled, and that is about to run.
struct KernelLaunch {
  /// Between the host and the device, either way.
  llvm::function_ref<llvm::Error(void *to, const void *from, uint64_t size)>
      copy;
  llvm::StringRef kernel;
  LaunchShape shape;
  /// For each `--arg`, the bytes of each kernel argument that it stands for.
  std::vector<llvm::ArrayRef<std::string>> arguments;
  /// The address and size of each.
  std::vector<std::pair<void *, uint64_t>> buffers;
  /// Whether an earlier launch may have changed the globals of its module.
  bool hasRunBefore = false;
};

class KernelObserver {
public:
  virtual ~KernelObserver() = default;
  /// `run` makes the launch and waits for it.
  virtual llvm::Error observe(const KernelLaunch &launch,
                              llvm::function_ref<llvm::Error()> run) = 0;
};

/// The text of each flag, as the user typed it. Empty means not given.
struct KernelRunOptions {
  std::string kernel, grid, block;
  uint64_t sharedMemory = 0;
  std::vector<std::string> arguments, prints, saves;
  /// May be null.
  KernelObserver *observer = nullptr;
};

/// Whether `contents` starts like an ELF file or an offload bundle.
bool isCodeObjectFile(llvm::StringRef contents);

/// The device to emulate for an image or a source: one that the emulator has,
/// if there is a choice, with the features that the code was built for. Empty
/// if any will do.
llvm::Expected<std::string> chooseEmulatedChip(llvm::StringRef image);

/// Leave `device.emulatedChip` empty to emulate the file's own chip.
llvm::Error runKernel(llvm::MemoryBufferRef file,
                      const KernelRunOptions &options, DeviceOptions device);

} // namespace hsaco

#endif // HSACO_RUNNER_KERNELRUNNER_H
