// Runs one kernel of a code object, with arguments from the command line.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNNER_KERNELRUNNER_H
#define HSACO_RUNNER_KERNELRUNNER_H

#include "hsaco/Runtime/DeviceOptions.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace hsaco {

/// The text of each flag, as the user typed it. Empty means not given.
struct KernelRunOptions {
  std::string kernel, grid, block;
  uint64_t sharedMemory = 0;
  std::vector<std::string> arguments, prints, saves;
};

/// Whether `contents` starts like an ELF file or an offload bundle.
bool isCodeObjectFile(llvm::StringRef contents);

/// Leave `device.emulatedChip` empty to emulate the file's own chip.
llvm::Error runKernel(llvm::MemoryBufferRef file,
                      const KernelRunOptions &options, DeviceOptions device);

} // namespace hsaco

#endif // HSACO_RUNNER_KERNELRUNNER_H
