// The mgpu* functions that MLIR's host code calls, for a JIT that hosts them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_MGPU_H
#define HSACO_RUNTIME_MGPU_H

#include "hsaco/Runtime/DeviceOptions.h"

#include "llvm/Support/raw_ostream.h"

#include <utility>

namespace hsaco {

/// Opens the device that every thread starts with. Without this call the first
/// mgpu* function opens it from the environment.
llvm::Expected<DeviceInfo> openMgpuDevice(const DeviceOptions &options);

/// The devices that `gpu.set_default_device` chooses from.
std::vector<DeviceInfo> mgpuDevices();

/// The name and address of every mgpu* function.
llvm::ArrayRef<std::pair<llvm::StringRef, void *>> mgpuFunctions();

/// The bytes that registering a memref covers: from its base pointer, which is
/// what kernels are given, to its last element.
std::pair<char *, uint64_t> extentOf(int64_t rank, const void *descriptor,
                                     int64_t elementBytes);

/// Waits for all pending work and flushes its output. If any of it failed,
/// prints the error and ends the process with status 1.
void finishMgpu();

/// Prints the devices, their HSA library, and why a GPU was not used.
llvm::Error listDevices(const DeviceOptions &options, llvm::raw_ostream &out);

} // namespace hsaco

#endif // HSACO_RUNTIME_MGPU_H
