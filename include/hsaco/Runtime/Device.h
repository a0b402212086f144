// The process's device: memory, launches and waiting.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_DEVICE_H
#define HSACO_RUNTIME_DEVICE_H

#include "hsaco/Runtime/DeviceOptions.h"
#include "hsaco/Runtime/Launch.h"

#include <memory>

namespace hsaco {

struct Agent;

/// All work runs in the order in which it was asked for. Only launches are
/// asynchronous: what reads, writes or frees memory first waits for them. Once
/// a kernel has failed, so does everything that launches or waits. Safe to call
/// from many threads.
class Device {
public:
  /// A process has one device, which lasts until it ends. A later call returns
  /// the same one, unless `options` rules that out.
  static llvm::Expected<Device &> open(const DeviceOptions &options);

  const DeviceInfo &info() const;

  enum class MemoryKind { DeviceOnly, HostShared };
  /// Zero bytes give a null pointer, which may be freed.
  llvm::Expected<void *> allocate(uint64_t size, MemoryKind kind);
  llvm::Error free(void *address);
  /// Either side may be any host memory or device memory.
  llvm::Error copy(void *to, const void *from, uint64_t size);
  llvm::Error fill16(void *to, uint16_t value, uint64_t count);
  llvm::Error fill32(void *to, uint32_t value, uint64_t count);

  /// From now on a kernel may be given pointers into this memory. Ranges may be
  /// empty, repeat or overlap; each is unregistered by its start address.
  llvm::Error registerHost(void *address, uint64_t size);
  llvm::Error unregisterHost(void *address);
  /// How the device addresses registered or allocated memory.
  llvm::Expected<void *> deviceAddress(void *address) const;

  llvm::Error launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments);
  /// Stands for all work so far.
  uint64_t mark() const;
  llvm::Error waitFor(uint64_t mark);
  llvm::Error synchronize() { return waitFor(mark()); }

private:
  friend class Module;
  struct State;
  explicit Device(State &state) : state(state) {}
  const Agent &agent() const;

  State &state;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_DEVICE_H
