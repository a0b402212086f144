// The devices, streams and modules behind the mgpu* functions' handles.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_MGPUPROCESS_H
#define HSACO_LIB_RUNTIME_MGPUPROCESS_H

#include "hsaco/Runtime/Mgpu.h"
#include "hsaco/Runtime/Module.h"
#include "hsaco/Runtime/Stream.h"

namespace hsaco::mgpu {

/// The mgpu* functions have no way to return an error, so this prints it and
/// ends the process.
void check(llvm::Error error);
/// A mistake of the host ends the run too, but after what the kernels before it
/// have to print.
void checkAfterPending(llvm::Error error);

template <typename T>
T checkAfterPending(llvm::Expected<T> value) {
  checkAfterPending(value.takeError());
  return std::forward<T>(*value);
}

/// Whether the HSA library's own destructors may have run.
bool hasEnded();

/// The calling thread's, which is opened on first use.
Device &currentDevice();
void setCurrentDevice(int32_t index);

/// A handle is only a number until it is given work, and again once that is
/// done. So a program need not destroy its streams, and may use one afterwards.
/// Null is the default stream.
void *createStream();
void destroyStream(void *handle);
/// The stream for work on the current device, to which it moves if need be.
std::shared_ptr<Stream> streamForWork(void *handle);
/// The stream on whichever device had its last work.
std::shared_ptr<Stream> findStream(void *handle);

/// An image, loaded on each device that launches from it.
struct Binary;
Binary *loadBinary(const void *image, uint64_t size);
void unloadBinary(Binary *binary);
/// For the current device.
const LoadedKernel &findKernel(Binary *binary, const char *name);

} // namespace hsaco::mgpu

#endif // HSACO_LIB_RUNTIME_MGPUPROCESS_H
