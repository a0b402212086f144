// One GPU: its memory, and work in program order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_DEVICE_H
#define HSACO_RUNTIME_DEVICE_H

#include "hsaco/Runtime/Launch.h"
#include "hsaco/Runtime/System.h"

#include <atomic>
#include <mutex>
#include <set>

namespace hsaco {

class Module;
struct DeviceState;
struct StreamState;

/// What the runtime has asked of HSA for one device.
struct DeviceCounters {
  uint64_t packets = 0, copies = 0;
  /// Signals that were created, and completions that can raise an interrupt.
  uint64_t signals = 0, interrupts = 0;
  /// How often the host has blocked.
  uint64_t hostWaits = 0;
};

/// The work asked for here is on the device's default stream: it runs after all
/// earlier work of the device's streams, and before all later work. Only
/// launches return before they are done. Once a kernel has failed, so does
/// everything that launches or waits, until `reset`. Safe to call from many
/// threads, `close` aside.
class Device : public std::enable_shared_from_this<Device> {
public:
  /// A device that is open is returned again, with its first options.
  static llvm::Expected<Device &> open(const DeviceOptions &options);
  /// Undoes one `open`. The last cancels what still runs, and frees the
  /// device's memory and code. Its modules, streams and events then give
  /// errors, and keep this object alive.
  void close();
  /// Cancels what still runs, and forgets a failure. Memory, modules and
  /// streams stay, but for what kernels have allocated themselves.
  llvm::Error reset();

  const DeviceInfo &info() const;
  /// All devices of its system, this one included.
  llvm::ArrayRef<DeviceInfo> siblings() const { return user.devices(); }
  /// Why this is not a GPU, if one was looked for.
  const std::string &note() const;
  DeviceCounters counters() const;
  /// Whether this process is a fork of the one that opened the device.
  bool isForked() const;

  enum class MemoryKind { DeviceOnly, HostShared };
  /// Zero bytes give a null pointer, which may be freed.
  llvm::Expected<void *> allocate(uint64_t size, MemoryKind kind);
  /// Works after a failure too. `place` is the source line, for reports.
  llvm::Error free(void *address, llvm::StringRef place = "");
  /// Either side may be any host memory, or memory of any device.
  llvm::Error copy(void *to, const void *from, uint64_t size,
                   llvm::StringRef place = "");
  llvm::Error fill16(void *to, uint16_t value, uint64_t count);
  llvm::Error fill32(void *to, uint32_t value, uint64_t count);

  /// From now on a kernel of any device may be given pointers into this memory.
  /// Ranges may be empty, repeat or overlap; each is unregistered by its start
  /// address.
  llvm::Error registerHost(void *address, uint64_t size);
  llvm::Error unregisterHost(void *address);
  /// How the device addresses registered or allocated memory.
  llvm::Expected<void *> deviceAddress(void *address) const;
  /// Fails unless kernels can reach all of this range.
  llvm::Error checkReachable(const void *address, uint64_t size) const;

  llvm::Error launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments);
  /// Waits for all streams.
  llvm::Error synchronize();
  /// Fails if the device is known to have failed. Waits for nothing.
  llvm::Error checkHealth();

  /// Only on the emulator. The result is the JSON of what the launches of all
  /// its devices have done in between. Both wait for this device.
  llvm::Error beginProfile();
  llvm::Expected<std::string> endProfile();

  /// Makes `DeviceOptions::check` disregard the order between the default
  /// stream and the others, which MLIR's tokens do not promise.
  void checkOnlyExplicitOrder();

private:
  friend class Event;
  friend class Module;
  friend class Stream;

  Device(System system, DeviceState &state);
  llvm::Error checkOpen() const;
  llvm::Error launchOn(StreamState &stream, const LoadedKernel &kernel,
                       const LaunchShape &shape,
                       const LaunchArguments &arguments, llvm::StringRef place);

  System user;
  /// Outlives `close`, unlike `user`.
  const std::shared_ptr<SystemState> system;
  DeviceState &state;
  std::atomic<unsigned> openCount = 1;
  std::mutex modulesMutex;
  std::set<Module *> modules;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_DEVICE_H
